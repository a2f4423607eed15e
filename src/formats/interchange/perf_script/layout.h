#pragma once

#include <string_view>

#include "formats/interchange/perf_script/line.h"

namespace spent::formats::perf_script {

/// The layout of the text that starts with `head`.
Layout layout_of(std::string_view head);

}  // namespace spent::formats::perf_script
