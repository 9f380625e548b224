# The untyped core, which the library, the ICD and the command each link whole.
add_library(yoke_core STATIC
  core.cpp
  devices/device.cpp
  devices/hardware.cpp
  devices/opencl.cpp
  devices/selection.cpp
  devices/vendors.cpp
  devices/watch.cpp
  execution/call.cpp
  execution/check.cpp
  execution/copies.cpp
  execution/costing.cpp
  execution/decision.cpp
  execution/declarations.cpp
  execution/feeder.cpp
  execution/flight.cpp
  execution/geometry.cpp
  execution/graph.cpp
  execution/host_work.cpp
  execution/kernel_state.cpp
  execution/lane.cpp
  execution/launch.cpp
  execution/launch_direct.cpp
  execution/native.cpp
  execution/piece.cpp
  execution/record.cpp
  execution/results.cpp
  execution/shape.cpp
  execution/siting.cpp
  execution/split_run.cpp
  execution/type_check.cpp
  lifetime.cpp
  memory/allocation.cpp
  memory/bounce.cpp
  memory/device_memory.cpp
  memory/host_copy.cpp
  memory/host_memory.cpp
  memory/image_layout.cpp
  memory/link.cpp
  memory/memories.cpp
  memory/merge.cpp
  memory/page_lock.cpp
  profiling/cost_book.cpp
  profiling/link_rates.cpp
  profiling/report.cpp
  profiling/report_file.cpp
  profiling/trace.cpp
  programs/analyser.cpp
  programs/compiler.cpp
  programs/disk_cache.cpp
  programs/driver_signature.cpp
  programs/program.cpp
  programs/source_file.cpp
  support/install_tree.cpp
  support/json_text.cpp
  support/log.cpp
  support/settings.cpp
  support/threads.cpp)
target_include_directories(yoke_core PUBLIC ${PROJECT_SOURCE_DIR} include)
target_include_directories(yoke_core SYSTEM PUBLIC ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(yoke_core
  PUBLIC CL_TARGET_OPENCL_VERSION=300
  PRIVATE YOKE_BIN_TO_LIB="${bin_to_lib}")
target_link_libraries(yoke_core
  PUBLIC yoke_kernels fmt::fmt Threads::Threads
  PRIVATE nlohmann_json::nlohmann_json spdlog::spdlog TBB::tbb ${CMAKE_DL_LIBS})
target_precompile_headers(yoke_core PRIVATE support/precompiled.hpp)
# See Handover in that file.
set_source_files_properties(support/threads.cpp PROPERTIES
  COMPILE_OPTIONS -fno-sanitize=thread SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)

# The one part that links the ICD loader.
add_library(yoke_loader STATIC devices/loader.cpp)
target_link_libraries(yoke_loader PUBLIC yoke_core PRIVATE OpenCL::OpenCL)

file(GLOB api_sources CONFIGURE_DEPENDS api/*.cpp)
add_library(yoke SHARED ${api_sources})
add_library(Yoke::yoke ALIAS yoke)
target_compile_features(yoke PUBLIC cxx_std_20)
target_include_directories(yoke PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(yoke PRIVATE yoke_loader)
target_link_options(yoke PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map)
set_target_properties(yoke PROPERTIES
  UNITY_BUILD ON
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
add_dependencies(yoke yoke_helper)

add_subdirectory(cli)
add_subdirectory(icd)
