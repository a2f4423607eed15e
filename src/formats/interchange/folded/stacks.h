#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/string_pool.h"
#include "formats/interchange/python_frames.h"
#include "profile/profile.h"

namespace spent::formats::folded {

/// Removes a blank and a count from the end of the text, if it has them.
std::optional<double> take_count(std::string_view& text);

/// The profile so far. "main;f 7 3" is either a stack that ends in "f 7" or, if every line has two counts,
/// a comparison of 7 with 3; so such lines wait until one with a single count settles it.
class Stacks {
 public:
  /// The start of the file says who wrote it.
  Stacks(profile::Profile& profile, std::string_view head);

  Dialect dialect() const { return dialect_; }
  profile::FrameId frame(std::string_view text) { return add_frame(profile_.symbols, text, dialect_); }
  profile::NodeId child(profile::NodeId parent, profile::FrameId callee) {
    return profile_.tree.child(parent, callee);
  }
  /// Invalid if the file names no processes or threads.
  profile::TrackId track(std::string_view task);

  void add(profile::TrackId track, profile::NodeId node, double count);
  void add_with_numbered_leaf(profile::TrackId track, profile::NodeId parent, std::string_view leaf,
                              double count);
  /// False if there was no stack at all.
  bool finish();

 private:
  struct Waiting {
    profile::TrackId track;
    profile::NodeId parent;
    std::uint32_t leaf = 0;
    double count = 0;
  };

  profile::NodeId leaf_node(profile::NodeId parent, std::string_view leaf);
  void add_to(std::size_t metric, profile::TrackId track, profile::NodeId node, double count);
  void add_comparison();
  void add_austins_measure();

  profile::Profile& profile_;
  Dialect dialect_ = Dialect::plain;
  bool has_tasks_ = false;
  std::string austin_mode_;
  bool single_counts_ = false;
  bool whole_counts_ = true;
  std::vector<Waiting> waiting_;
  StringPool leaves_;
  StringPool tasks_;  ///< For each track.
};

}  // namespace spent::formats::folded
