#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace re2 {
class RE2;
}

namespace spent {

/// A user's regular expression (RE2 syntax), which matches in time linear in the text.
class Pattern {
 public:
  /// Throws UsageError, saying `what` it is for, if the expression is not valid.
  Pattern(const std::string& expression, std::string_view what);

  bool found_in(std::string_view text) const;
  bool matches_whole(std::string_view text) const;

 private:
  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace spent
