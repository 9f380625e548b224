cmake_minimum_required(VERSION 3.22)
project(Yoke VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Runs one OpenCL kernel on all CPUs and GPUs at once")

option(YOKE_BUILD_SAMPLES "Build the samples and the benchmark" ${PROJECT_IS_TOP_LEVEL})
option(YOKE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(YOKE_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(scheduler)
add_subdirectory(kernels)
add_subdirectory(runtime)
include(cmake/Install.cmake)
if(YOKE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(YOKE_BUILD_SAMPLES)
  add_subdirectory(samples)
endif()
