add_executable(yoke_cli devices.cpp explain.cpp main.cpp run.cpp run_child.cpp run_summary.cpp)
set_target_properties(yoke_cli PROPERTIES OUTPUT_NAME yoke UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(yoke_cli PRIVATE YOKE_VERSION="${PROJECT_VERSION}")
# Parsing a command line gains nothing from the optimiser but build time.
target_compile_options(yoke_cli PRIVATE -O1)
target_link_libraries(yoke_cli PRIVATE yoke_loader CLI11::CLI11 nlohmann_json::nlohmann_json)
add_dependencies(yoke_cli yoke_helper yoke_icd)
install(TARGETS yoke_cli)
