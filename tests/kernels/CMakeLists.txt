add_executable(kernels_tests
  footprint_test.cpp
  support.cpp
  verdict_test.cpp)
target_link_libraries(kernels_tests PRIVATE yoke_kernels yoke_catch fmt::fmt OpenCL::OpenCL)
target_compile_definitions(kernels_tests PRIVATE YOKE_HELPER="$<TARGET_FILE:yoke_helper>")
add_dependencies(kernels_tests yoke_helper)
add_test(NAME kernels COMMAND kernels_tests)
