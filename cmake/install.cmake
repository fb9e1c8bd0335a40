# Installs the libraries for find_package(camrail), and the schema. packaging/ installs the daemon.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/camrail)

# camrail_install_component(<name> <include root> LIBRARIES ... HEADERS ...) installs a component of the CMake package.
# The headers are the public ones of docs/architecture.md, and all that they include.
function(camrail_install_component component root)
  cmake_parse_arguments(ARG "" "" "LIBRARIES;HEADERS" ${ARGN})
  foreach(name IN LISTS ARG_LIBRARIES)
    set_target_properties(camrail_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS camrail_${name} EXPORT camrail-${component} COMPONENT ${component}
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  endforeach()
  install(EXPORT camrail-${component} NAMESPACE camrail:: DESTINATION ${package_dir}
          FILE camrail-${component}-targets.cmake COMPONENT ${component})
  foreach(header IN LISTS ARG_HEADERS)
    cmake_path(GET header PARENT_PATH folder)
    install(FILES ${root}/camrail/${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/camrail/${folder} COMPONENT ${component})
  endforeach()
endfunction()

camrail_install_component(rail core
  LIBRARIES time curve rail playback
  HEADERS time/clock.hpp time/clock_estimator.hpp time/frame_rate.hpp time/ticks.hpp time/timecode.hpp
          curve/curve_kind.hpp curve/maths.hpp curve/vec.hpp
          rail/head_angles.hpp rail/invalid_input.hpp rail/lens.hpp rail/pose.hpp rail/rail.hpp rail/space.hpp
          rail/spec.hpp rail/warning.hpp
          playback/command.hpp playback/crossings.hpp playback/cue.hpp playback/leg.hpp playback/planner.hpp
          playback/house_mark.hpp playback/nudge.hpp playback/playback.hpp playback/source.hpp)

if(TARGET camrail_c)
  camrail_install_component(c core LIBRARIES c c_static HEADERS camrail.h)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}
             OUTPUT_VARIABLE include_from_lib)
  configure_file(client/c/camrail.pc.in camrail.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/camrail.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT c)
endif()

if(CAMRAIL_BUILD_CLIENT)
  install(FILES core/camrail/document/refusal.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/camrail/document)
  camrail_install_component(client client/cpp
    LIBRARIES motion document follow link proto wire client
    HEADERS client/client.hpp client/commands.hpp client/credentials.hpp client/follower.hpp client/rail_reader.hpp
            wire/api_error.hpp)
  install(DIRECTORY ${CAMRAIL_GENERATED_DIR}/camrail/v1 DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/camrail
          FILES_MATCHING PATTERN *.pb.h)
  install(DIRECTORY proto/camrail DESTINATION ${CMAKE_INSTALL_DATADIR}/camrail/proto FILES_MATCHING PATTERN *.proto)
endif()

configure_file(cmake/camrail-config.cmake.in cmake/camrail-config.cmake @ONLY)
write_basic_package_version_file(cmake/camrail-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/cmake/camrail-config.cmake ${PROJECT_BINARY_DIR}/cmake/camrail-config-version.cmake
        DESTINATION ${package_dir} COMPONENT c)
install(FILES LICENSE docs/licences.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT c)
