#pragma once

#include <string_view>

#include "formats/format.h"

namespace spent::formats {

/// The input's format, by its content unless `forced` names one. Skips any prompt or banner above it.
/// Throws Error if the input is empty or of no known format.
const Format& detect(Input& input, std::string_view forced);

}  // namespace spent::formats
