# Run by CPack for each kind of package, to pick its components.
if(CPACK_GENERATOR STREQUAL DEB)
  set(components command manual notices debian_zsh)
else()
  set(components static_command manual notices zsh)
endif()

list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build_folder)
set(CPACK_INSTALL_CMAKE_PROJECTS)
foreach(component IN LISTS components)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${build_folder} spent ${component} /)
endforeach()
