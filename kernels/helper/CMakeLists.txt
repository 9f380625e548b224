find_library(YOKE_CLANG_LIBRARY NAMES clang-cpp libclang-cpp.so.${LLVM_VERSION_MAJOR}
  PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_file(YOKE_CLANG_BASE_HEADER opencl-c-base.h
  PATHS ${LLVM_LIBRARY_DIR}/clang ${LLVM_INSTALL_PREFIX}/lib/clang
  PATH_SUFFIXES ${LLVM_VERSION_MAJOR}/include ${LLVM_PACKAGE_VERSION}/include
  NO_DEFAULT_PATH REQUIRED)

file(READ ${YOKE_CLANG_BASE_HEADER} base_header)
file(READ frame.cl frame)
file(READ pipes.cl pipes)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS frame.cl pipes.cl)
configure_file(embedded.cpp.in embedded.cpp @ONLY)

# Reading Clang's and LLVM's headers is most of the work, so each half is compiled as one file.
set(on_source
  build_options.cpp
  call_graph.cpp
  compiler.cpp
  main.cpp
  pipe_lowering.cpp
  preprocess.cpp
  rewrite.cpp
  signatures.cpp
  syntax.cpp)
set(on_ir
  analysis.cpp
  builtin_values.cpp
  conditions.cpp
  flow.cpp
  graph.cpp
  induction.cpp
  loaded_values.cpp
  memory.cpp
  pixels.cpp
  scopes.cpp
  steering.cpp
  values.cpp)
add_executable(yoke_helper ${on_source} ${on_ir} embedded.cpp)
set_source_files_properties(${on_source} PROPERTIES UNITY_GROUP source)
set_source_files_properties(${on_ir} PROPERTIES UNITY_GROUP ir)
set_target_properties(yoke_helper PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_include_directories(yoke_helper SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
# The helper's time goes to Clang's libraries, so optimising it further only slows the build.
target_compile_options(yoke_helper PRIVATE -O1 -Wno-nonnull
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)
target_link_libraries(yoke_helper PRIVATE yoke_kernels fmt::fmt ${YOKE_CLANG_LIBRARY} LLVM
  Threads::Threads)

# Libraries that travel with an install lie in the folder above the helper's.
set_target_properties(yoke_helper PROPERTIES
  OUTPUT_NAME yoke-helper
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${YOKE_HELPER_DIR}
  INSTALL_RPATH "$ORIGIN/..;${LLVM_LIBRARY_DIR}")
install(TARGETS yoke_helper RUNTIME DESTINATION ${YOKE_HELPER_DIR})
