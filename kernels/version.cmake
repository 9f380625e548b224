# Writes OUTPUT, which defines analysis_version() as a hash of SOURCES and LLVM's version.
set(hashes ${LLVM_VERSION})
foreach(source IN LISTS SOURCES)
  file(SHA1 ${source} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA1 version ${hashes})
configure_file(${CMAKE_CURRENT_LIST_DIR}/version.cpp.in ${OUTPUT} @ONLY)
