#include "profile/stack_writer.h"

#include <utility>

namespace spent::profile {

StackWriter::StackWriter(Profile& profile, std::optional<Grouping> only_table)
    : profile_(profile), metrics_(profile.metrics.size()), flat_(only_table.has_value()) {
  if (!only_table) return;
  {
    Groups groups = group_frames(profile, *only_table);
    groups_ = std::move(groups.of_frame);
    open_.resize(groups.keys.size());
  }
  profile.keep_only_table(*only_table);
  for (Metric& metric : profile.metrics) metric.table.totals.resize(groups_.size());
  sums_.resize(metrics_);
}

void StackWriter::return_to(std::size_t depth) {
  if (!flat_) return path_.resize(depth + 1);
  for (; frames_.size() > depth; frames_.pop_back()) {
    const FrameId frame = frames_.back();
    const std::uint32_t group = groups_[frame];
    const bool outermost = group != Groups::kNone && --open_[group] == 0;
    const std::size_t first = this->depth() * metrics_;
    for (std::size_t metric = 0; metric < metrics_; ++metric) {
      const double total = std::exchange(sums_[first + metric], 0);
      sums_[first + metric - metrics_] += total;
      if (outermost) profile_.metrics[metric].table.totals[frame] += total;
    }
  }
}

void StackWriter::add(std::span<const double> values) {
  for (std::size_t metric = 0; metric < metrics_; ++metric) {
    if (values[metric] == 0) continue;
    if (frames_.empty()) {
      profile_.metrics[metric].add(path_.back(), values[metric]);
    } else {
      profile_.metrics[metric].table.selves[frames_.back()] += values[metric];
      sums_[frames_.size() * metrics_ + metric] += values[metric];
    }
  }
}

}  // namespace spent::profile
