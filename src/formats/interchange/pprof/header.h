#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "profile/profile.h"

namespace spent::formats::pprof {

/// Of "date" in a profile's info.
constexpr const char* kDateFormat = "%Y-%m-%d %H:%M:%S UTC";

/// Sets the default metric and the info, from a message and its table of strings.
void read_header(std::string_view message, const std::function<std::string_view(std::uint64_t)>& text,
                 profile::Profile& profile);

}  // namespace spent::formats::pprof
