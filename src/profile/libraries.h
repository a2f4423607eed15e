#pragma once

#include <string_view>

#include "profile/symbols.h"

/// The one rule that tells the user's own code from that of libraries and the runtime.
namespace spent::profile {

/// Whether a source file or an object lies where a system or a package manager installs it.
bool is_library_path(std::string_view path);

/// Marks what is not the user's own:
/// - a function of the runtime's kinds, or in an object with a library's path;
/// - a file with a library's path, or one that only such functions are in;
/// - a function that is in none of the user's files, unless neither it nor the user has any.
void mark_libraries(Symbols& symbols);

}  // namespace spent::profile
