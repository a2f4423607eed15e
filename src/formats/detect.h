#pragma once

#include <string_view>

#include "formats/format.h"

namespace spent::formats {

/// How much of an input is looked at to tell its format, and how many of those lines may be a banner.
constexpr std::size_t kHeadBytes = 64 << 10;
constexpr int kBannerLines = 60;

/// The input's format, by its content unless `forced` names one. Skips any prompt or banner above it,
/// except above a loose format, whose reader alone can tell its first line from prose.
/// Throws Error if the input is empty or of no known format.
const Format& detect(Input& input, std::string_view forced);

}  // namespace spent::formats
