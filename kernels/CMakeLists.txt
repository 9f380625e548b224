# Debian's packages keep each LLVM in a folder of its own. LLVM_DIR picks another.
foreach(major 16 17 18 19 15)
  list(APPEND llvm_prefixes /usr/lib/llvm-${major})
endforeach()
find_package(LLVM REQUIRED CONFIG HINTS ${llvm_prefixes})
if(LLVM_VERSION_MAJOR LESS 15 OR LLVM_VERSION_MAJOR GREATER 19)
  message(FATAL_ERROR "Yoke needs LLVM 15 to 19, not ${LLVM_PACKAGE_VERSION}; set LLVM_DIR")
endif()

# Cached summaries go stale when anything changes that shapes them.
file(GLOB analysis_sources CONFIGURE_DEPENDS helper/*)
list(APPEND analysis_sources accesses.hpp archive.cpp archive.hpp protocol.cpp summary.hpp)
add_custom_command(OUTPUT version.cpp
  COMMAND ${CMAKE_COMMAND} "-DSOURCES=${analysis_sources}" -DLLVM_VERSION=${LLVM_PACKAGE_VERSION}
    -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/version.cpp -P version.cmake
  DEPENDS ${analysis_sources} version.cmake version.cpp.in
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  VERBATIM)

set(evaluation
  evaluation/arithmetic.cpp
  evaluation/domain.cpp
  evaluation/evaluator.cpp
  evaluation/lattice_region.cpp
  evaluation/launch.cpp
  evaluation/loops.cpp
  launch_model.cpp)
set(verdicts
  evaluation/communication.cpp
  evaluation/merge_rules.cpp
  evaluation/verdict.cpp
  explanation.cpp)
set(transport archive.cpp digest.cpp protocol.cpp validation.cpp)
add_library(yoke_kernels STATIC ${evaluation} ${verdicts} ${transport} version.cpp)
# An evaluation is many small calls, which one translation unit lets the compiler inline.
foreach(group evaluation verdicts transport)
  set_source_files_properties(${${group}} PROPERTIES UNITY_GROUP ${group})
endforeach()
set_target_properties(yoke_kernels PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_link_libraries(yoke_kernels
  PUBLIC yoke_scheduler
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json PkgConfig::xxhash)

add_subdirectory(helper)
