add_executable(generated_tests
  expression.cpp
  generated_test.cpp
  kernel.cpp
  player.cpp
  sequence.cpp
  slots.cpp)
target_link_libraries(generated_tests PRIVATE yoke_rigs fmt::fmt)
set_target_properties(generated_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# These tests spend their time in the drivers' compilers.
target_compile_options(generated_tests PRIVATE -O0)

add_test(NAME generated COMMAND generated_tests)
# PoCL would otherwise compile each kernel again for every local size.
set_tests_properties(generated PROPERTIES TIMEOUT 900 ENVIRONMENT POCL_WORK_GROUP_SPECIALIZATION=0)
