#include "program/analysis.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include "base/units.h"

namespace spent::program {
namespace {

std::string_view hash_of(const Program& program, const Step& step) {
  const Node& node = program[step.node];
  const bool runs_kernels = node.kind == Kind::kernel || node.kind == Kind::aforeign;
  return runs_kernels && step.form == Step::Form::operation ? node.detail : std::string_view();
}

}  // namespace

Analysis::Analysis(const Program& analysed, const KernelTimes& kernel_times, const std::string& file)
    : program(analysed),
      flow(trace_flow(analysed)),
      counts(count_words(analysed)),
      findings(find_waste(analysed, flow, file)) {
  if (kernel_times.empty()) return;
  absl::flat_hash_map<std::string_view, std::size_t> sharers;
  for (const Step& step : flow.steps) {
    if (const std::string_view hash = hash_of(program, step); !hash.empty()) ++sharers[hash];
  }
  if (sharers.empty() || kernel_times.only_unhashed()) {
    warnings.push_back(
        {fmt::format("kernel times cannot be tied to operations, since the {} has no hashes; make both "
                     "with +ACC -dverbose, in a release after 1.3",
                     sharers.empty() ? "program" : "log"),
         file});
    return;
  }
  kernel_time = kernel_times.total();
  for (const Step& step : flow.steps) {
    const std::string_view hash = hash_of(program, step);
    const auto found = hash.empty() ? kernel_times.by_hash().end() : kernel_times.by_hash().find(hash);
    times.push_back(found == kernel_times.by_hash().end()
                        ? std::nullopt
                        : std::optional(StepTime{found->second, sharers[hash]}));
  }
  double stray = 0;
  for (const auto& [hash, microseconds] : kernel_times.by_hash())
    stray += sharers.contains(hash) ? 0 : microseconds;
  if (stray > 0) {
    warnings.push_back({fmt::format("{} of {} in kernels belongs to no operation of this program",
                                    format_quantity(stray, unit::kMicroseconds),
                                    format_quantity(kernel_time, unit::kMicroseconds)),
                        file});
  }
}

std::vector<Warning> Analysis::with_warnings(std::vector<Warning> earlier) const {
  earlier.insert(earlier.end(), warnings.begin(), warnings.end());
  return earlier;
}

}  // namespace spent::program
