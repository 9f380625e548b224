add_executable(fuzz_tests
  binary_fuzz.cpp
  cache_fuzz.cpp
  mutator.cpp
  settings_fuzz.cpp
  summary_fuzz.cpp
  ${PROJECT_SOURCE_DIR}/runtime/icd/linker.cpp)
target_link_libraries(fuzz_tests PRIVATE yoke_core yoke_icd_binary yoke_simulator yoke_catch)
add_dependencies(fuzz_tests yoke_helper)
set_target_properties(fuzz_tests PROPERTIES UNITY_BUILD ON)

add_test(NAME fuzz COMMAND fuzz_tests)
