#include "profile/span_builder.h"

#include "base/limits.h"

namespace spent::profile {

SpanBuilder::Fault SpanBuilder::enter(FrameId frame, double at) {
  if (time_ > at) return Fault::time_goes_back;
  if (depth_ == limits::kDepth) return Fault::too_deep;
  advance_to(at);
  open_ = tree_->child(open_, frame);
  ++depth_;
  return Fault::none;
}

SpanBuilder::Fault SpanBuilder::leave(FrameId frame, double at) {
  if (time_ > at) return Fault::time_goes_back;
  if (open_ == kRoot || frame != innermost()) return Fault::not_innermost;
  advance_to(at);
  open_ = tree_->parent(open_);
  --depth_;
  return Fault::none;
}

void SpanBuilder::advance_to(double at) {
  if (open_ != kRoot && time_ && at > *time_) spans_.push_back({open_, *time_, at - *time_});
  time_ = at;
}

}  // namespace spent::profile
