#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "profile/stack_tree.h"

namespace spent::profile {

/// A stretch of time in which the stack did not change. Times are in the file's own unit.
struct Span {
  NodeId stack;
  double start = 0;
  double length = 0;
};

/// Turns the enter and leave events of one track into spans. Time with no frame open is in no span.
class SpanBuilder {
 public:
  /// Why an event was refused. It then changes nothing, and the reader words the message.
  enum class Fault : std::uint8_t { none, time_goes_back, too_deep, not_innermost };

  /// The builders of several tracks may share a tree.
  explicit SpanBuilder(StackTree& tree) : tree_(&tree) {}

  [[nodiscard]] Fault enter(FrameId frame, double at);
  [[nodiscard]] Fault leave(FrameId frame, double at);

  NodeId stack() const { return open_; }
  /// Invalid if no frame is open.
  FrameId innermost() const { return tree_->frame(open_); }
  /// That of the last event.
  std::optional<double> time() const { return time_; }
  const std::vector<Span>& spans() const { return spans_; }
  std::vector<Span> take_spans() { return std::move(spans_); }

 private:
  void advance_to(double at);

  StackTree* tree_;
  NodeId open_ = kRoot;
  std::size_t depth_ = 0;
  std::optional<double> time_;
  std::vector<Span> spans_;
};

}  // namespace spent::profile
