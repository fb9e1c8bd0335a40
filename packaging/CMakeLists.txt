# Installs the daemon as a system service, and describes the Debian package to CPack.
install(TARGETS camrail)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/client_examples/rails DESTINATION ${CMAKE_INSTALL_DATADIR}/camrail)
install(FILES sysusers.conf DESTINATION lib/sysusers.d RENAME camrail.conf)
configure_file(install_service.cmake.in install_service.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/install_service.cmake)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The camrail maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "real-time camera rail service")
set(CPACK_PACKAGE_DESCRIPTION "A daemon that holds camera moves and plays them to clients over TCP, gRPC and
HTTP, with its command line, preview page, schema, and C and C++ libraries.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION video)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The first of these makes the service's user on a system with no systemd.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "systemd-standalone-sysusers | systemd, init-system-helpers (>= 1.52)")
# Only a program that links the libraries needs these.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libglm-dev, libfmt-dev, libssl-dev, libprotobuf-dev, libgrpc++-dev, pkg-config")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA conffiles postinst prerm postrm)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/debian/)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
