# ncursesw, for `spent explore`. A project that embeds the library does not need it.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

pkg_check_modules(SPENT_CURSES REQUIRED IMPORTED_TARGET ncursesw)
target_link_libraries(spent_commands PUBLIC PkgConfig::SPENT_CURSES)

# The static binary must draw on a machine that has no terminfo files.
find_program(SPENT_INFOCMP infocmp REQUIRED)
set(descriptions "")
foreach(name IN ITEMS xterm-256color xterm screen-256color screen linux vt100)
  execute_process(COMMAND ${SPENT_INFOCMP} -x -0 -q -Q1 ${name} OUTPUT_VARIABLE entry COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "hex:[0-9A-Fa-f]+" entry "${entry}")
  string(APPEND descriptions "      {\"${name}\", \"${entry}\"},\n")
endforeach()
file(CONFIGURE OUTPUT terminal_descriptions.cpp @ONLY CONTENT [[
#include "terminal/tty/descriptions.h"
std::span<const spent::terminal::Description> spent::terminal::built_in_descriptions() {
  static constexpr Description kAll[] = {
@descriptions@  };
  return kAll;
}
]])
target_sources(spent_commands PRIVATE ${PROJECT_BINARY_DIR}/terminal_descriptions.cpp)
