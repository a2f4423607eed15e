#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "terminal/ui/canvas.h"
#include "terminal/ui/keys.h"

namespace spent::terminal {

/// A tree to draw as a flame graph. Branch 0 is the root.
class FlameTree {
 public:
  using Index = std::uint32_t;
  struct Extent {
    Index parent = 0;
    std::uint32_t depth = 0;
    double offset = 0;  ///< From the root's left edge.
    double weight = 0;
  };
  struct Label {
    std::string name;
    std::string figure;  ///< Shown if there is room.
    Paint paint = Paint::neutral;
  };

  virtual ~FlameTree() = default;
  /// The first and one past the last. They are numbered in a row, the widest first.
  virtual std::pair<Index, Index> children(Index branch) = 0;
  virtual Extent extent(Index branch) = 0;
  virtual Label label(Index branch) = 0;
};

/// One box, which fills the area.
void draw_frame(const Area& area, const FlameTree::Label& label, bool current);

/// A flame graph with the root on top, to walk and to zoom. It asks only for the branches in sight.
class Flame {
 public:
  using Index = FlameTree::Index;

  explicit Flame(FlameTree& tree) : tree_(tree) {}

  /// For a tree that has changed.
  void reset();
  Index current() const { return current_; }
  /// Zooms out if the branch is out of sight.
  void move_to(Index branch);

  void draw(const Area& area);
  Bindings bindings();
  bool handle(const Key& key);
  /// How far it is zoomed, and whether it goes on below.
  std::string position() const;

 private:
  struct Box {
    Index branch;
    int first;
    int end;
  };
  /// In the tree's weights.
  struct Sight {
    double from = 0;
    double width = 0;
  };

  Sight sight();
  Box box_of(Index branch);
  void lay_out(std::size_t depth);
  void draw_box(const Area& row, const Box& box);
  void step_down();
  void step_aside(int direction);
  void zoom_to_current();
  void look_at(Sight wanted, bool remembered);
  void scale_by(double factor);
  void pan(double part);

  FlameTree& tree_;
  Place place_;
  Index current_ = 0;
  Index deepest_ = 0;  ///< Where the cursor came up from, to go down the same way.
  std::size_t top_ = 0;
  std::vector<Sight> zooms_;
  std::vector<std::vector<Box>> rows_;  ///< By depth.
};

}  // namespace spent::terminal
