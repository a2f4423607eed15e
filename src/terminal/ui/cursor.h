#pragma once

#include <cstddef>
#include <optional>

#include "terminal/ui/canvas.h"
#include "terminal/ui/keys.h"

namespace spent::terminal {

/// How many rows a key moves or scrolls by, in a list this high; nothing if it is no such key.
std::optional<std::ptrdiff_t> rows_moved(const Key& key, int height);

/// The current row of a list, and the rows in sight.
class Cursor {
 public:
  std::size_t index() const { return index_; }
  std::size_t top() const { return top_; }
  /// One past the last row in sight.
  std::size_t end() const;
  /// Where the current row is in its place.
  int row() const { return static_cast<int>(index_ - top_); }

  /// A row that is out of sight comes to the middle.
  void move_to(std::size_t index);
  /// Says where the list is drawn and how long it is, and scrolls to the current row.
  void fit(const Place& place, std::size_t size);
  /// Takes the keys that move, the wheel and a click.
  bool handle(const Key& key);
  /// "12/340"; empty if all is in sight.
  std::string position() const;

 private:
  Place place_;
  std::size_t size_ = 0;
  std::size_t index_ = 0;
  std::size_t top_ = 0;
  bool jumped_ = false;
};

}  // namespace spent::terminal
