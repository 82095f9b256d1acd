include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/holm)
install(DIRECTORY include/holm TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(EXPORT holm_targets NAMESPACE holm:: FILE holm-config.cmake DESTINATION ${package_dir})
write_basic_package_version_file(${PROJECT_BINARY_DIR}/holm-config-version.cmake
    COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/holm-config-version.cmake DESTINATION ${package_dir})

# The .pc files find the prefix from their own place, so an installation can be moved.
set(pkgconfig_dir ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH prefix_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
file(RELATIVE_PATH include_from_prefix ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
function(holm_install_pc name description requires private_requires private_libraries)
    configure_file(cmake/holm.pc.in ${name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${pkgconfig_dir})
endfunction()
holm_install_pc(holm "${PROJECT_DESCRIPTION}" "" "" "-pthread")
if(HOLM_IO)
    holm_install_pc(holm_io "Import and export for Holm" holm "libpng OpenEXR" "-ldl")
endif()
