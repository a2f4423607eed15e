#pragma once

#include <spent/diagnostics.h>

#include <string_view>
#include <vector>

/// All that goes to standard error.
namespace spent::cli {

/// The text may have several lines, so a name in it must be visible() already.
void print_error(std::string_view text);
void print_warnings(const std::vector<Warning>& warnings);
/// Always one line.
void print_notice(std::string_view text);
/// Names the file that was written, unless it is "-".
void print_written(std::string_view path);

}  // namespace spent::cli
