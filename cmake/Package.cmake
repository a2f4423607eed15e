# The .deb, and the tarball with a static binary. Build spent_static before running CPack.

# The same objects as spent_binary, linked again. The libraries are named, since the imported targets
# stand for the shared ones.
list(TRANSFORM SPENT_ABSEIL_PARTS PREPEND absl_ OUTPUT_VARIABLE abseil_modules)
pkg_check_modules(SPENT_ARCHIVES QUIET ${SPENT_PKG_CONFIG_MODULES} ${abseil_modules} zlib liblzma ncursesw)
add_executable(spent_static EXCLUDE_FROM_ALL
  $<TARGET_OBJECTS:spent_binary> $<TARGET_OBJECTS:spent_commands> packaging/fmt_library.cpp)
add_dependencies(spent_static spent_binary)
target_include_directories(spent_static PRIVATE $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_directories(spent_static PRIVATE ${SPENT_ARCHIVES_STATIC_LIBRARY_DIRS})
target_link_libraries(spent_static PRIVATE
  -static -Wl,--start-group $<TARGET_FILE:spent> ${SPENT_ARCHIVES_STATIC_LIBRARIES} bz2 -Wl,--end-group)
set_target_properties(spent_static PROPERTIES
  OUTPUT_NAME spent RUNTIME_OUTPUT_DIRECTORY static LINK_DEPENDS $<TARGET_FILE:spent>)
install(TARGETS spent_static RUNTIME COMPONENT static_command EXCLUDE_FROM_ALL)

set(linked ${PROJECT_BINARY_DIR}/static/linked.txt)
set(notices ${PROJECT_BINARY_DIR}/static/third-party-notices.txt)
target_link_options(spent_static PRIVATE LINKER:--dependency-file=${linked})
add_custom_command(TARGET spent_static POST_BUILD
  COMMAND packaging/notices ${linked} ${notices} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)
install(FILES ${notices} TYPE DOC COMPONENT notices EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/PackageContents.cmake)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME spent-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The spent maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "spent reads the profiles of Haskell, R and array-language programs and the\n"
    "accounting logs of Torque, PBS and Slurm, and says where the time, memory and\n"
    "core-hours went, in the terminal or as one HTML file.")
list(JOIN CPACK_PACKAGE_DESCRIPTION "" CPACK_PACKAGE_DESCRIPTION)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS tzdata)
include(CPack)
