#include "program/findings.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/units.h"

namespace spent::program {
namespace {

/// Groups the steps that do the same thing in one run of the program, as they are passed in order.
class Repeats {
 public:
  explicit Repeats(const Flow& flow) : flow_(flow) {}

  /// True if it repeats an earlier step.
  bool add(StepId step, std::uint64_t fingerprint) {
    enter(step);
    const RegionId region = flow_.steps[step].region;
    const StepId loop = region.valid() ? flow_.regions[region].loop : StepId();
    const auto [entry, added] = latest_.try_emplace({fingerprint, loop}, groups_.size());
    if (added || in_other_branch(groups_[entry->second].front())) {
      entry->second = groups_.size();
      groups_.emplace_back();
    }
    groups_[entry->second].push_back(step);
    return groups_[entry->second].size() > 1;
  }

  const std::vector<std::vector<StepId>>& groups() const { return groups_; }

 private:
  void enter(StepId step) {
    while (!open_.empty() && open_.back()->end <= step) open_.pop_back();
    for (; next_region_ < flow_.regions.size() && flow_.regions[next_region_].first <= step; ++next_region_) {
      if (flow_.regions[next_region_].end > step) open_.push_back(&flow_.regions[next_region_]);
    }
  }

  /// Whether the current step is in an else, and `earlier` in the then that goes with it.
  bool in_other_branch(StepId earlier) const {
    const auto later = std::partition_point(open_.begin(), open_.end(),
                                            [&](const Region* region) { return region->first <= earlier; });
    return later != open_.end() && (*later)->role == Role::otherwise && (*later)->owner < earlier;
  }

  const Flow& flow_;
  std::vector<const Region*> open_;
  std::size_t next_region_ = 0;
  absl::flat_hash_map<std::pair<std::uint64_t, StepId>, std::size_t> latest_;
  std::vector<std::vector<StepId>> groups_;
};

class WasteFinder {
 public:
  WasteFinder(const Program& program, const Flow& flow, const std::string& file)
      : program_(program), flow_(flow), file_(file) {}

  std::vector<FlowFinding> run() && {
    find_unused();
    find_repeats();
    std::stable_sort(found_.begin(), found_.end(), [](const FlowFinding& a, const FlowFinding& b) {
      return a.finding.line < b.finding.line;
    });
    return std::move(found_);
  }

 private:
  Kind kind(const Step& step) const { return program_[step.node].kind; }
  std::uint32_t line(StepId step) const { return program_[flow_.steps[step].node].span.line; }

  std::string mention(StepId id) const {
    const Step& step = flow_.steps[id];
    if (step.form == Step::Form::result) return "the result";
    return fmt::format("{} ({}, line {})", step.name, step.operation, line(id));
  }

  std::string mention_all(const std::vector<StepId>& steps) const {
    constexpr std::size_t kMost = 3;
    const std::size_t shown = std::min(steps.size(), kMost);
    std::string text;
    for (std::size_t index = 0; index < shown; ++index) {
      text += (index == 0 ? "" : index + 1 == steps.size() ? " and " : ", ") + mention(steps[index]);
    }
    return shown == steps.size() ? text
                                 : fmt::format("{} and {} more", text, format_count(steps.size() - shown));
  }

  void report(const char* rule, StepId step, std::string text) {
    found_.push_back({{rule, std::move(text), file_, line(step), flow_.steps[step].name}, step});
  }

  void find_unused() {
    // A loop's own functions use its state, not its result.
    std::vector<bool> used(flow_.steps.size());
    std::vector<std::size_t> inside_until(flow_.steps.size());
    for (const Region& region : flow_.regions) inside_until[region.owner] = region.end;
    for (std::size_t reader = 0; reader < flow_.steps.size(); ++reader) {
      for (const Input& input : flow_.steps[reader].inputs) {
        if (reader < input.step || reader >= inside_until[input.step]) used[input.step] = true;
      }
    }
    for (std::size_t index = 0; index < flow_.steps.size(); ++index) {
      const Step& step = flow_.steps[index];
      if (used[index] || step.form == Step::Form::parameter || step.form == Step::Form::result ||
          kind(step) == Kind::atrace) {
        continue;
      }
      report("unused-array", StepId(index),
             fmt::format("{} is {} and never used", mention(StepId(index)),
                         kind(step) == Kind::use ? "copied in" : "computed"));
    }
  }

  void find_repeats() {
    Repeats operations(flow_);
    Repeats producers(flow_);
    for (std::size_t index = 0; index < flow_.steps.size(); ++index) {
      const Step& step = flow_.steps[index];
      const bool costly =
          kind(step) == Kind::kernel || kind(step) == Kind::aforeign || kind(step) == Kind::awhile;
      // The producers of a repeated operation are repeated with it, which needs no second finding.
      if (costly && step.form != Step::Form::result && operations.add(StepId(index), step.fingerprint))
        continue;
      for (const FusedId fused : step.fused) {
        if (flow_.fused[fused].work != 0) producers.add(StepId(index), flow_.fused[fused].work);
      }
    }
    for (const std::vector<StepId>& group : operations.groups()) {
      if (group.size() < 2) continue;
      report("duplicate-operation", group[1],
             fmt::format("{} are the same operation on the same inputs; bind it once and share it",
                         mention_all(group)));
    }
    for (std::vector<StepId> group : producers.groups()) {
      group.erase(std::unique(group.begin(), group.end()), group.end());
      if (group.size() < 2) continue;
      report("repeated-producer", group[0],
             fmt::format("{} each repeat the work of the same fused producer; if it is costly, store it once "
                         "with `compute`",
                         mention_all(group)));
    }
  }

  const Program& program_;
  const Flow& flow_;
  const std::string& file_;
  std::vector<FlowFinding> found_;
};

}  // namespace

std::vector<FlowFinding> find_waste(const Program& program, const Flow& flow, const std::string& file) {
  return WasteFinder(program, flow, file).run();
}

}  // namespace spent::program
