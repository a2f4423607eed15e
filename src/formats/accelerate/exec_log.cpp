#include "formats/accelerate/exec_log.h"

#include <algorithm>

#include "base/lines.h"
#include "base/scan.h"
#include "base/units.h"
#include "formats/accelerate/log_line.h"
#include "profile/profile.h"
#include "program/kernel_times.h"

namespace spent::formats::accelerate {
namespace {

class ExecLogBuilder {
 public:
  explicit ExecLogBuilder(profile::Profile& profile) : profile_(profile) {
    profile.add_metric("time", unit::kMicroseconds, profile::Role::time);
    profile.add_metric("wall", unit::kMicroseconds, profile::Role::wall_time);
    profile.add_metric("cpu", unit::kMicroseconds, profile::Role::cpu_time);
    profile.timeline.holds_events = true;
    profile.timeline.axis_note = "The log gives the end of each kernel to the millisecond only.";
  }

  void add(const KernelRun& run) {
    profile_.add_sample(node_of(run.name), {run.time(), run.wall, run.cpu});
    const double start = std::max(busy_until_, run.logged_seconds * 1e6 - run.time());
    busy_until_ = start + run.time();
    profile_.timeline.starts.push_back(start);
    profile_.timeline.detail_indexes.push_back(detail_of(run.launch));
    ++(run.gpu ? on_gpu_ : on_cpu_);
  }

  void finish() {
    profile_.info = {{"backend", on_gpu_ == 0 ? "cpu" : on_cpu_ == 0 ? "gpu" : "cpu and gpu"}};
  }

 private:
  profile::NodeId node_of(std::string_view kernel) {
    const std::uint32_t index = kernels_.intern(kernel);
    if (index == nodes_.size()) {
      const auto [name, hash] = program::split_hash(kernel);
      const auto function = profile_.symbols.add_function(
          {.name = kernel, .stable_name = hash.empty() ? std::string_view() : name});
      nodes_.push_back(profile_.tree.child(profile::kRoot, profile_.symbols.add_frame({function})));
    }
    return nodes_[index];
  }

  std::uint32_t detail_of(std::string_view launch) {
    const std::uint32_t index = launches_.intern(launch);
    if (index < profile_.timeline.details.size()) return index;
    Value::Object& detail = profile_.timeline.details.emplace_back();
    for (const char* key : {"grid", "block", "shared_bytes"}) {
      if (const auto number = parse_integer(trim(take_until(launch, ',')))) detail.emplace_back(key, *number);
    }
    return index;
  }

  profile::Profile& profile_;
  StringPool kernels_;
  StringPool launches_;
  std::vector<profile::NodeId> nodes_;
  double busy_until_ = 0;
  std::size_t on_cpu_ = 0;
  std::size_t on_gpu_ = 0;
};

}  // namespace

bool sniff_exec_log(std::string_view head) {
  while (!head.empty()) {
    const auto line = parse_log_line(take_line(head));
    if (line && reports_kernel_time(*line)) return true;
  }
  return false;
}

void read_exec_log(Reading& reading) {
  profile::Profile& profile = reading.contents.add_run();
  ExecLogBuilder builder(profile);
  LineReader lines(reading.input);
  // Other lines are the rest of the debug log, and whatever else the program wrote.
  for (std::string_view text; lines.next(text);) {
    read_kernel_runs(text, lines.number(), reading.diagnostics,
                     [&](const KernelRun& run) { builder.add(run); });
  }
  if (profile.timeline.nodes.empty()) {
    reading.diagnostics.fail(0,
                             "no kernel times, or only a truncated one; run a debug build of Accelerate "
                             "with +ACC -ddump-exec and keep its standard error");
  }
  builder.finish();
}

}  // namespace spent::formats::accelerate
