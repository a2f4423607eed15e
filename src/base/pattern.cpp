#include "base/pattern.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include "base/diagnostics.h"

namespace spent {

Pattern::Pattern(const std::string& expression, std::string_view what)
    : compiled_(std::make_shared<re2::RE2>(expression, re2::RE2::Quiet)) {
  if (!compiled_->ok()) {
    throw UsageError(fmt::format("{} takes a regular expression: {}; write \\Q before plain text", what,
                                 compiled_->error()));
  }
}

bool Pattern::found_in(std::string_view text) const {
  return re2::RE2::PartialMatch({text.data(), text.size()}, *compiled_);
}

bool Pattern::matches_whole(std::string_view text) const {
  return re2::RE2::FullMatch({text.data(), text.size()}, *compiled_);
}

}  // namespace spent
