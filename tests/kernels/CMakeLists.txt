add_library(kernels_test_support STATIC support.cpp)
target_link_libraries(kernels_test_support PUBLIC yoke_kernels)
target_compile_definitions(kernels_test_support PRIVATE YOKE_HELPER="$<TARGET_FILE:yoke_helper>")
add_dependencies(kernels_test_support yoke_helper)

add_executable(kernels_tests
  explain_test.cpp
  footprint_test.cpp
  limits_test.cpp
  random_kernel.cpp
  soundness_test.cpp
  source_test.cpp
  verdict_test.cpp)
set_target_properties(kernels_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(kernels_tests PRIVATE kernels_test_support yoke_catch fmt::fmt)
target_compile_definitions(kernels_tests PRIVATE YOKE_COMMAND="$<TARGET_FILE:yoke_cli>")
add_dependencies(kernels_tests yoke_cli)
add_test(NAME kernels COMMAND kernels_tests)

# A measurement, not a test: docs/splitting.md quotes it.
add_executable(footprint_bench footprint_bench.cpp)
target_link_libraries(footprint_bench PRIVATE kernels_test_support fmt::fmt)
