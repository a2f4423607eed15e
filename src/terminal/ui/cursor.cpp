#include "terminal/ui/cursor.h"

#include <algorithm>

#include "base/units.h"

namespace spent::terminal {

std::optional<std::ptrdiff_t> rows_moved(const Key& key, int height) {
  constexpr std::ptrdiff_t kAll = std::ptrdiff_t{1} << 40;
  const int page = std::max(height - 1, 1);
  if (key.is("Up k Ctrl-P")) return -1;
  if (key.is("Down j Ctrl-N")) return 1;
  if (key.is("WheelUp")) return -3;
  if (key.is("WheelDown")) return 3;
  if (key.is("PgUp Ctrl-B")) return -page;
  if (key.is("PgDn Ctrl-F Space")) return page;
  if (key.is("Ctrl-U")) return -(page + 1) / 2;
  if (key.is("Ctrl-D")) return (page + 1) / 2;
  if (key.is("Home g")) return -kAll;
  if (key.is("End G")) return kAll;
  return std::nullopt;
}

std::size_t Cursor::end() const { return std::min(size_, top_ + place_.height); }

void Cursor::move_to(std::size_t index) {
  index_ = index;
  jumped_ = true;
}

void Cursor::fit(const Place& place, std::size_t size) {
  place_ = place;
  size_ = size;
  index_ = std::min(index_, std::max<std::size_t>(size, 1) - 1);
  const auto height = static_cast<std::size_t>(std::max(place.height, 1));
  const std::size_t margin = std::min<std::size_t>(2, (height - 1) / 2);
  if (jumped_ && (index_ < top_ || index_ >= top_ + height))
    top_ = index_ - std::min(index_, (height - 1) / 2);
  jumped_ = false;
  top_ = std::min(top_, index_ - std::min(index_, margin));
  top_ = std::max(top_, index_ + margin + 1 - std::min(index_ + margin + 1, height));
  top_ = std::min(top_, size - std::min(size, height));
}

bool Cursor::handle(const Key& key) {
  if (size_ == 0) return false;
  if (key.is("Click")) {
    if (!place_.holds(key.row, key.column) || top_ + (key.row - place_.top) >= size_) return false;
    index_ = top_ + (key.row - place_.top);
    return true;
  }
  const std::optional<std::ptrdiff_t> rows = rows_moved(key, place_.height);
  if (!rows) return false;
  const auto moved = [&](std::size_t from) {
    return std::clamp<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(from) + *rows, 0,
                                      static_cast<std::ptrdiff_t>(size_) - 1);
  };
  if (std::abs(*rows) > 1) top_ = moved(top_);
  index_ = moved(index_);
  return true;
}

std::string Cursor::position() const {
  if (size_ <= static_cast<std::size_t>(place_.height)) return "";
  return format_count(static_cast<double>(index_ + 1)) + "/" + format_count(static_cast<double>(size_));
}

}  // namespace spent::terminal
