#include "terminal/ui/search.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/diagnostics.h"

namespace spent::terminal {

Search::Search(std::string text) : text_(std::move(text)), lowered_(absl::AsciiStrToLower(text_)) {
  if (text_.size() < 3 || !text_.starts_with('/') || !text_.ends_with('/')) return;
  try {
    pattern_.emplace(text_.substr(1, text_.size() - 2), "the search");
  } catch (const UsageError&) {
    pattern_.reset();
  }
}

bool Search::finds(std::string_view text) const {
  if (pattern_) return pattern_->found_in(text);
  return !std::ranges::search(text, lowered_, {}, [](char c) { return absl::ascii_tolower(c); }).empty();
}

}  // namespace spent::terminal
