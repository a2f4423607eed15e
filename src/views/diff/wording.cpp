#include "views/diff/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/units.h"

namespace spent::views::diff {
namespace {

constexpr double kBetterAsFactor = 9;

/// "Total time", "Selected alloc"
std::string measured(const Comparison& comparison) {
  const Request& request = comparison.request;
  const std::string& metric = comparison.sides.metric;
  if (metric == kRunTime) return "Mean run time";
  if (request.normalise) return "The selection's share of " + metric;
  if (!request.filter.empty()) return "Selected " + metric;
  if (metric == "heap_peak") return "The peak heap";
  return fmt::format("Total {}{}", metric, comparison.datasets.empty() ? "" : " of events");
}

std::string datasets_sentence(const std::vector<Dataset>& datasets) {
  if (datasets.size() < 2) return "";
  const auto count = [&](double sign) {
    return std::ranges::count_if(datasets, [&](const Dataset& dataset) {
      return dataset.change.significant == true && dataset.change.difference() * sign > 0;
    });
  };
  return fmt::format(" Of {} datasets, {} got slower and {} faster.", datasets.size(), count(1), count(-1));
}

/// "rose by 12.5%"
std::string movement(const Change& change) {
  const std::optional<double> relative = change.relative();
  if (!relative) return "rose from nothing";
  if (*relative >= kBetterAsFactor) return "rose " + relative_text(change);
  return fmt::format("{} by {}", *relative > 0 ? "rose" : "fell",
                     format_quantity(std::abs(*relative), unit::kFraction));
}

}  // namespace

std::string signed_quantity(double difference, std::string_view unit) {
  if (difference == 0) return "0";
  std::string size = format_quantity(std::abs(difference), unit);
  if (unit == unit::kPercent) size.replace(size.size() - 1, 1, " pt");
  return (difference > 0 ? "+" : "-") + size;
}

std::string relative_text(const Change& change) {
  const std::optional<double> relative = change.relative();
  if (!relative) return "";
  if (*relative >= kBetterAsFactor) return format_count(std::round(*relative + 1)) + "×";
  return signed_quantity(*relative, unit::kFraction);
}

std::string title(const Outline& outline) {
  const auto& [before, after] = outline.names;
  const std::string_view shared(before.begin(), std::ranges::mismatch(before, after).in1);
  const std::size_t folders = shared.substr(0, std::min(before.size(), after.size()) - 1).rfind('/') + 1;
  const auto side_name = [&](std::size_t side) {
    const std::size_t runs = outline.comparison.sides.runs[side].size();
    return outline.names[side].substr(folders) + (runs == 1 ? "" : fmt::format(" ({} runs)", runs));
  };
  return side_name(kOld) + " → " + side_name(kNew);
}

std::string verdict(const Comparison& comparison) {
  const Change& total = comparison.total;
  if (comparison.request.normalise && comparison.request.filter.empty()) {
    return fmt::format("Each side's {} counts as 100%, so only shares are compared.",
                       comparison.sides.metric);
  }
  const std::string datasets = datasets_sentence(comparison.datasets);
  if (total.difference() == 0) return measured(comparison) + " did not change." + datasets;
  const std::string_view judgement = !total.significant   ? "; nothing here tells whether that is noise"
                                     : *total.significant ? ": a significant change"
                                                          : ", which is within the noise";
  return fmt::format("{} {}{}.{}", measured(comparison), movement(total), judgement, datasets);
}

std::string method_note(const Comparison& comparison) {
  switch (comparison.method) {
    case Method::repeats:
      return "Figures are means. Noise is judged from the spread of the runs.";
    case Method::samples:
      return "Noise is judged from sample counts alone. Real runs vary more: give each side several.";
    case Method::run_times:
      return "Noise is judged from the spread of the benchmark's run times.";
    case Method::counted:
      return "These figures are counted, not sampled, so any difference beyond rounding is taken as real.";
    case Method::none:
      break;
  }
  return "One run a side with no sample counts cannot tell change from noise: give each side several.";
}

std::string gate_sentence(const Comparison& comparison, const Gate& gate) {
  const std::string limit = format_exact(gate.percent) + "%";
  if (!gate.tripped()) return fmt::format("Gate passed: no significant regression over {}.", limit);
  std::string text = fmt::format("Gate of {} failed.", limit);
  if (gate.total) {
    text += fmt::format(" {} {}.", measured(comparison), movement(comparison.total));
  }
  for (const Dataset* dataset : gate.datasets) {
    text += dataset->newly_failing()
                ? fmt::format(" {} now fails.", dataset->name)
                : fmt::format(" The run time of {} {}.", dataset->name, movement(dataset->change));
  }
  return text;
}

std::string_view presence_name(Presence presence) {
  return presence == Presence::appeared ? "appeared" : presence == Presence::vanished ? "vanished" : "both";
}

std::string_view dataset_status(const Dataset& dataset) {
  const auto [before, after] = dataset.outcomes;
  if (after == Outcome::failed) return "failed";
  if (after == Outcome::absent) return presence_name(Presence::vanished);
  if (before == Outcome::failed) return "fixed";
  return presence_name(before == Outcome::absent ? Presence::appeared : Presence::both);
}

}  // namespace spent::views::diff
