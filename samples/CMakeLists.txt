find_path(YOKE_STB_DIR stb/stb_image.h REQUIRED)

# Keeps the samples out of the Debian package.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME samples)

# Lets the compiler call the C library's vector functions. It is never passed to the linker, where
# it would change how the whole process rounds.
set(fast_math -O3 -ffast-math -ffp-contract=fast -fopenmp-simd)

add_library(yoke_samples STATIC
  problems/black_scholes.cpp
  support/data.cpp
  support/picture.cpp
  support/plain.cpp
  support/sample.cpp)
target_include_directories(yoke_samples PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(yoke_samples SYSTEM PRIVATE ${YOKE_STB_DIR})
target_compile_definitions(yoke_samples PUBLIC CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(yoke_samples
  PUBLIC Yoke::yoke OpenCL::OpenCL
  PRIVATE CLI11::CLI11 PkgConfig::xxhash TBB::tbb)
set_source_files_properties(problems/black_scholes.cpp PROPERTIES COMPILE_OPTIONS "${fast_math}")
set_source_files_properties(support/sample.cpp PROPERTIES COMPILE_OPTIONS -O0)

function(add_sample name)
  string(REPLACE _ - target yoke-${name})
  add_executable(${target} ${name}.cpp)
  target_link_libraries(${target} PRIVATE yoke_samples)
  # The references round as the kernels do.
  target_compile_options(${target} PRIVATE -ffp-contract=off)
  install(TARGETS ${target})
endfunction()

foreach(name bfs black_scholes blur dot gemm heat histogram mandelbrot nbody pipeline saxpy spmv yolo)
  add_sample(${name})
endforeach()

configure_file(check-samples ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/yoke-check-samples COPYONLY)
install(PROGRAMS check-samples TYPE BIN RENAME yoke-check-samples)

add_subdirectory(memory_model)
add_subdirectory(bench)
