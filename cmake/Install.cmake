# What `cmake --install` puts where. The packages pick from the same components.
if(NOT PROJECT_IS_TOP_LEVEL)
  # A project that embeds spent wants the library, and nothing of ours in its own install.
  set_target_properties(spent_commands spent_binary PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS spent_binary COMPONENT command)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/spent)
configure_file(cmake/spentConfig.cmake.in spentConfig.cmake @ONLY)
write_basic_package_version_file(spentConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS spent EXPORT spentTargets ARCHIVE COMPONENT library INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/spent TYPE INCLUDE COMPONENT library)
install(EXPORT spentTargets NAMESPACE spent:: DESTINATION ${config_folder} COMPONENT library)
install(FILES ${PROJECT_BINARY_DIR}/spentConfig.cmake ${PROJECT_BINARY_DIR}/spentConfigVersion.cmake
        DESTINATION ${config_folder} COMPONENT library)

add_executable(write_manual)
spent_add_sources(write_manual packaging/manual)
target_link_libraries(write_manual PRIVATE spent_commands)

set(manual ${PROJECT_BINARY_DIR}/manual)
add_custom_command(
  OUTPUT ${manual}/spent.bash ${manual}/_spent
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${manual}
  COMMAND write_manual ${manual} ${PROJECT_VERSION}
  DEPENDS write_manual
  COMMENT "Writing the manual pages and completions"
  VERBATIM)
add_custom_target(spent_manual ALL DEPENDS ${manual}/spent.bash)

set(data ${CMAKE_INSTALL_DATADIR})
install(DIRECTORY ${manual}/man1 TYPE MAN COMPONENT manual)
install(FILES ${manual}/spent.bash DESTINATION ${data}/bash-completion/completions RENAME spent COMPONENT manual)
install(DIRECTORY docs/ TYPE DOC COMPONENT manual)
install(FILES ${manual}/_spent DESTINATION ${data}/zsh/site-functions COMPONENT zsh)
# Under /usr, Debian's zsh looks only here.
install(FILES ${manual}/_spent DESTINATION ${data}/zsh/vendor-completions COMPONENT debian_zsh EXCLUDE_FROM_ALL)

include(cmake/Package.cmake)
