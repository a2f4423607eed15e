#include "analysis/kernel_times.h"

#include <algorithm>

#include "base/units.h"
#include "profile/aggregate.h"

namespace spent::analysis {
namespace {

bool times_kernels(const profile::Profile& run) {
  const auto hashed = [](const profile::Function& function) {
    return !program::split_hash(function.name).hash.empty();
  };
  const auto& functions = run.symbols.functions();
  return std::any_of(functions.begin(), functions.end(), hashed) && seconds_in(run.metric().unit);
}

void add_kernels(program::KernelTimes& times, const profile::Profile& run) {
  const profile::Metric& metric = run.metric();
  const double microseconds = *seconds_in(metric.unit) / *seconds_in(unit::kMicroseconds);
  for (const profile::Row& row : top_rows(run, metric, profile::Grouping::function, profile::Order::self)) {
    times.add(row.name, row.self * microseconds);
  }
}

}  // namespace

bool has_kernel_times(const formats::Contents& contents) {
  return contents.runs &&
         std::any_of(contents.runs->profiles.begin(), contents.runs->profiles.end(), times_kernels);
}

program::KernelTimes kernel_times(const program::Program& program,
                                  const std::vector<formats::Contents>& inputs) {
  program::KernelTimes times = program.kernel_times;
  for (const formats::Contents& contents : inputs) {
    if (!contents.runs) continue;
    for (const profile::Profile& run : contents.runs->profiles) {
      if (times_kernels(run)) add_kernels(times, run);
    }
  }
  return times;
}

}  // namespace spent::analysis
