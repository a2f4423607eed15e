#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace spent::formats::ghc {

/// GHC writes its JSON with printf, and some versions escape neither quotes nor backslashes, or write a
/// decimal comma. Given all that stands before the "profile" key, this returns it as valid JSON; or
/// nothing, if it is right as it is or beyond repair.
std::optional<std::string> repaired_json_head(std::string_view head);

}  // namespace spent::formats::ghc
