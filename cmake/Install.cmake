# The library's install rules, and the files by which other projects find it.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Yoke)
install(TARGETS yoke EXPORT YokeTargets)
install(DIRECTORY runtime/include/yoke TYPE INCLUDE)
install(EXPORT YokeTargets NAMESPACE Yoke:: FILE YokeConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(YokeConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/YokeConfigVersion.cmake DESTINATION ${package_dir})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/yoke RENAME copyright)

# Paths count from the file's own folder, so that the install can be moved.
set(pc_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_to_include ${pc_dir} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/yoke.pc.in yoke.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/yoke.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Package.cmake)
endif()
