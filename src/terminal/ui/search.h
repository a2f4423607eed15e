#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/pattern.h"

namespace spent::terminal {

/// What the user looks for: text in any case, or a /regular expression/.
class Search {
 public:
  Search() = default;
  /// An expression that is not valid, as one that is still being typed, is taken as text.
  explicit Search(std::string text);

  const std::string& text() const { return text_; }
  bool empty() const { return text_.empty(); }
  bool finds(std::string_view text) const;

 private:
  std::string text_;
  std::string lowered_;
  std::optional<Pattern> pattern_;
};

/// Which match to go to.
enum class Step : std::int8_t { previous = -1, here = 0, next = 1 };

/// The first index that is wanted, going round from `from`.
template <class Wanted>
std::optional<std::size_t> find_from(std::size_t from, Step step, std::size_t size, Wanted wanted) {
  for (std::size_t tried = 0; tried < size; ++tried) {
    const std::size_t index =
        (step == Step::previous ? from + size - 1 - tried : from + tried + (step == Step::next ? 1 : 0)) %
        size;
    if (wanted(index)) return index;
  }
  return std::nullopt;
}

/// Goes round a list of matches, from its first if `current` is not among them. It must not be empty.
template <class Item>
Item item_after(const std::vector<Item>& items, Item current, Step step) {
  const std::size_t at = std::ranges::find(items, current) - items.begin();
  if (step == Step::here || at == items.size()) return items.front();
  return items[(step == Step::next ? at + 1 : at + items.size() - 1) % items.size()];
}

}  // namespace spent::terminal
