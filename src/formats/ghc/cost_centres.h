#pragma once

#include <string_view>

#include "profile/profile.h"

namespace spent::formats::ghc {

/// The frame for a cost centre. Its function is (label, module); `src` gives its range, if it names one.
profile::FrameId add_centre(profile::Profile& profile, std::string_view label, std::string_view module,
                            std::string_view src);

}  // namespace spent::formats::ghc
