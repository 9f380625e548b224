# Runs BENCH at a small size, and checks its JSON for every kind of contender and figure.
function(bench)
  execute_process(COMMAND ${BENCH} --repetitions 1 --json ${JSON} ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
  file(READ ${JSON} json)
  string(JSON results GET "${json}" results)
  set(results "${results}" PARENT_SCOPE)
endfunction()

function(expect)
  foreach(text IN LISTS ARGN)
    string(FIND "${results}" "\"${text}" at)
    if(at EQUAL -1)
      message(FATAL_ERROR "The results lack \"${text}\"")
    endif()
  endforeach()
endfunction()

# The exit status says that every result was verified.
bench(--workloads black-scholes,blur,dot,gemm,heavy,histogram,mandelbrot
  --workloads fir,gemv,luma,nbody,nearest,pool,saxpy,spmv,transpose,yolo
  --sizes 5003 --contenders yoke/pinned,plain/cpu/ordinary,starpu/shipped/lws)

bench(--workloads memory,scale,capped,pipeline --sizes 100003)
expect(yoke/first yoke/vector yoke/buffer fixed/cpu2 fixed/shares: plain/cpu/in-place
  "yoke/pinned / fixed" "uncapped / capped" "pipeline / the sum" "the whole peak")
if(STARPU)
  expect("starpu/shipped / yoke/buffer" "starpu/locked / yoke/buffer")
endif()

bench(--workloads heat,launches,gemm-resident --sizes 256 --contenders yoke,plain)
expect("yoke/buffer - plain, per launch")

# No runtime can start with this setting, and the plain contenders need none.
set(ENV{YOKE_DEVICES} no-such-device)
bench(--workloads scale --sizes small --contenders plain)
expect(plain/cpu/ordinary)
