# A file in workloads/ registers itself.
file(GLOB workloads CONFIGURE_DEPENDS workloads/*.cpp)
add_library(yoke_bench_workloads OBJECT ${workloads})
target_link_libraries(yoke_bench_workloads PRIVATE yoke_samples)
set_target_properties(yoke_bench_workloads PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# StarPU's CPU workers get the fastest C++ that the compiler makes. Mandelbrot's counts are exact.
target_compile_options(yoke_bench_workloads PRIVATE ${fast_math})
set_source_files_properties(workloads/mandelbrot.cpp PROPERTIES
  COMPILE_OPTIONS "-fno-fast-math;-ffp-contract=off")

add_executable(yoke-bench
  contenders/icd.cpp
  contenders/plain.cpp
  contenders/yoke.cpp
  contest.cpp
  experiments/capped.cpp
  experiments/memory.cpp
  experiments/pipeline.cpp
  figures.cpp
  host_arrays.cpp
  job.cpp
  machine.cpp
  main.cpp
  output.cpp
  pilot.cpp
  race.cpp
  result.cpp
  sweep.cpp)
target_link_libraries(yoke-bench PRIVATE
  yoke_bench_workloads yoke_samples CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json
  ${CMAKE_DL_LIBS})
add_dependencies(yoke-bench yoke_icd)
set_target_properties(yoke-bench PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# What is timed is in the drivers, the library and the workloads.
target_compile_options(yoke-bench PRIVATE -O1)
set_source_files_properties(main.cpp output.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

pkg_search_module(starpu IMPORTED_TARGET starpu-1.3)
if(starpu_FOUND)
  target_sources(yoke-bench PRIVATE contenders/starpu.cpp starpu_race.cpp)
  target_link_libraries(yoke-bench PRIVATE PkgConfig::starpu)
  target_compile_definitions(yoke-bench PRIVATE YOKE_BENCH_STARPU)
endif()

install(TARGETS yoke-bench)
