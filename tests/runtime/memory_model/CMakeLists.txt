add_executable(memory_model_tests
  build_test.cpp
  copy_test.cpp
  image_test.cpp
  pipe_test.cpp
  placement_test.cpp
  profiling_test.cpp
  support.cpp
  svm_test.cpp)
target_link_libraries(memory_model_tests PRIVATE yoke_rigs nlohmann_json::nlohmann_json)
set_target_properties(memory_model_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# These tests spend their time in the drivers' compilers.
target_compile_options(memory_model_tests PRIVATE -O0)

add_test(NAME memory_model COMMAND memory_model_tests)
# Oclgrind only prints what it finds.
set_tests_properties(memory_model PROPERTIES
  TIMEOUT 900 FAIL_REGULAR_EXPRESSION "Invalid (read|write)")
