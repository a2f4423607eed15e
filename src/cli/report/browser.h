#pragma once

#include <string>

namespace spent::cli {

/// Starts $BROWSER, or else the desktop's own opener, on a file, and does not wait for it. Says so on
/// standard error if it cannot.
void open_in_browser(const std::string& path);

}  // namespace spent::cli
