add_executable(idiom_tests
  aliasing_test.cpp
  atomic_test.cpp
  declared_test.cpp
  device_test.cpp
  guard_test.cpp
  in_place_test.cpp
  irregular_test.cpp
  language_test.cpp
  ordering_test.cpp
  range_test.cpp
  strided_test.cpp
  trial.cpp
  work_item_test.cpp)
target_link_libraries(idiom_tests PRIVATE yoke_rigs)
set_target_properties(idiom_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# These tests spend their time in the drivers' compilers.
target_compile_options(idiom_tests PRIVATE -O0)

add_test(NAME idioms COMMAND idiom_tests)
# Oclgrind only prints what it finds.
set_tests_properties(idioms PROPERTIES TIMEOUT 900 FAIL_REGULAR_EXPRESSION "Invalid (read|write)")
