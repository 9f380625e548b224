# These tests spend their time in the runtime and the drivers.
add_compile_options(-O0)

add_executable(core_scenario scenario.cpp)
target_include_directories(core_scenario PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(core_scenario PRIVATE yoke Threads::Threads)

add_executable(core_tests
  cache_test.cpp
  capacity_test.cpp
  check_test.cpp
  fault_test.cpp
  host_test.cpp
  input_test.cpp
  load_test.cpp
  order_test.cpp
  placement_test.cpp
  process_test.cpp
  settings_test.cpp
  sweep_test.cpp
  view_test.cpp)
target_link_libraries(core_tests PRIVATE yoke_rigs yoke_core nlohmann_json::nlohmann_json)
target_compile_definitions(core_tests PRIVATE YOKE_LIBRARY="$<TARGET_SONAME_FILE_NAME:yoke>")
add_dependencies(core_tests core_scenario)
set_target_properties(core_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_test(NAME core COMMAND core_tests "~[long]~[sweep]")
add_test(NAME core.long COMMAND core_tests "[long]")
add_test(NAME core.sweep COMMAND core_tests "[sweep]")
set_tests_properties(core core.long core.sweep PROPERTIES TIMEOUT 900)
