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
  profile.add_flat_nodes();
  for (Metric& metric : profile.metrics) metric.stated.node_totals.resize(profile.tree.size());
  sums_.resize(metrics_);
}

void StackWriter::return_to(std::size_t depth) {
  if (!flat_) return path_.resize(depth + 1);
  for (; path_.size() > depth + 1; path_.pop_back()) {
    const NodeId node = path_.back();
    const std::uint32_t group = groups_[profile_.tree.frame(node)];
    const bool outermost = group != Groups::kNone && --open_[group] == 0;
    const std::size_t first = this->depth() * metrics_;
    for (std::size_t metric = 0; metric < metrics_; ++metric) {
      const double total = std::exchange(sums_[first + metric], 0);
      sums_[first + metric - metrics_] += total;
      if (outermost) profile_.metrics[metric].stated.node_totals[node] += total;
    }
  }
}

void StackWriter::add(std::span<const double> values) {
  for (std::size_t metric = 0; metric < metrics_; ++metric) {
    if (values[metric] == 0) continue;
    profile_.metrics[metric].add(path_.back(), values[metric]);
    if (flat_) sums_[depth() * metrics_ + metric] += values[metric];
  }
}

}  // namespace spent::profile
