# The library's install rules, and the files by which other projects find it.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Yoke)
install(TARGETS yoke EXPORT YokeTargets)
install(DIRECTORY runtime/include/yoke TYPE INCLUDE)
install(EXPORT YokeTargets NAMESPACE Yoke:: FILE YokeConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(YokeConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/YokeConfigVersion.cmake DESTINATION ${package_dir})
