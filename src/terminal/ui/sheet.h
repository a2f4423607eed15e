#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "terminal/ui/canvas.h"
#include "terminal/ui/keys.h"
#include "terminal/ui/search.h"

namespace spent::terminal {

/// Text that scrolls, in which the cursor steps from link to link.
class Sheet {
 public:
  struct Link {
    std::function<void()> select;  ///< When the cursor comes to it. Either may be empty.
    std::function<void()> open;
  };

  /// Keeps the cursor and the scrolling, for text that is laid out again.
  void clear();
  void add(const Lines& lines);
  void add(const Lines& lines, Link link);
  /// A blank line, unless it would be the first or a second one.
  void add_gap();
  /// The lines after a gap, if there are any.
  void add_part(const Lines& lines);

  std::size_t link_count() const { return links_.size(); }
  /// Puts the cursor there without selecting.
  void move_to(std::size_t link);
  /// The same, but the text is shown from its top.
  void put_cursor(std::size_t link) {
    current_ = link;
    top_ = 0;
    follows_ = false;
  }
  void open() const;
  int height() const { return static_cast<int>(lines_.size()); }

  void draw(const Area& area);
  bool handle(const Key& key);
  /// False if no line matches.
  bool find(const Search& search, Step step);
  /// How far down it is scrolled; empty if all is in sight.
  std::string position() const;

 private:
  struct Placed : Link {
    std::size_t first;
    std::size_t end;
  };

  void choose(std::size_t link);
  void scroll(std::ptrdiff_t rows);
  bool in_sight(std::size_t link) const;

  Lines lines_;
  std::vector<Placed> links_;
  Place place_;
  std::size_t current_ = 0;
  std::size_t top_ = 0;
  std::size_t found_ = 0;
  bool follows_ = false;  ///< The next drawing scrolls to the cursor.
};

}  // namespace spent::terminal
