include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# A project that fetches this one needs the library installed beside its own programs, and nothing else.
install(TARGETS stampede_library EXPORT stampede INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(config_folder "${CMAKE_INSTALL_LIBDIR}/cmake/stampede")
write_basic_package_version_file(stampede-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT stampede NAMESPACE stampede:: FILE stampede-targets.cmake DESTINATION "${config_folder}")
install(FILES packaging/stampede-config.cmake "${PROJECT_BINARY_DIR}/stampede-config-version.cmake"
        DESTINATION "${config_folder}")
install(DIRECTORY include/ TYPE INCLUDE)

add_custom_command(
  OUTPUT stampede.1.gz stampede.bash
  COMMAND stampede_program --man-page > stampede.1
  COMMAND gzip --best --no-name --force stampede.1
  COMMAND stampede_program --bash-completion > stampede.bash
  DEPENDS stampede_program
  COMMENT "Writing the man page and the bash completion"
  VERBATIM)
# All that is installed, without the tests.
add_custom_target(stampede_product ALL DEPENDS stampede_library stampede.1.gz stampede.bash)

install(TARGETS stampede_program)
install(FILES "${PROJECT_BINARY_DIR}/stampede.1.gz" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${PROJECT_BINARY_DIR}/stampede.bash" RENAME stampede
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(DIRECTORY examples DESTINATION "${CMAKE_INSTALL_DATADIR}/stampede")
install(DIRECTORY docs/ TYPE DOC)
install(FILES LICENSE RENAME copyright TYPE DOC)

include(packaging/debian.cmake)
