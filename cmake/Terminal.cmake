# ncursesw, for `spent explore`. A project that embeds the library does not need it.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

pkg_check_modules(SPENT_CURSES REQUIRED IMPORTED_TARGET ncursesw)
target_link_libraries(spent_commands PUBLIC PkgConfig::SPENT_CURSES)
