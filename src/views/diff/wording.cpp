#include "views/diff/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/units.h"

namespace spent::views::diff {
namespace {

/// From ten times the old figure on, a factor reads better than a percentage.
constexpr double kBetterAsFactor = 9;
constexpr std::size_t kMostNamed = 3;

/// "Total time", "Selected alloc"
std::string measured(const Comparison& comparison) {
  const Request& request = comparison.request;
  const Sides& sides = comparison.sides;
  if (sides.metric == kRunTime) return "Mean run time";
  if (request.normalise) return "The selection's share of " + sides.heading;
  if (!request.keeps_every_stack()) return "Selected " + sides.heading;
  if (!sides.adds_up()) return "The " + sides.heading;
  if (!comparison.clocks.empty()) return "Profiled " + sides.heading;
  return fmt::format("Total {}{}", sides.heading, comparison.datasets.empty() ? "" : " of events");
}

std::string measured(const Clock& clock) {
  return clock.role == profile::Role::wall_time ? "Wall time" : "The command's CPU time";
}

/// "rose by 12.5%"
std::string movement(const Change& change) {
  const std::optional<double> relative = change.relative();
  if (!relative) return "rose from nothing";
  if (*relative >= kBetterAsFactor) return "rose " + relative_text(change);
  return fmt::format("{} by {}", *relative > 0 ? "rose" : "fell",
                     format_quantity(std::abs(*relative), unit::kFraction));
}

Sentence change_sentence(const std::string& what, const Change& change) {
  if (change.difference() == 0) return {what + " did not change."};
  const std::string moved = what + " " + movement(change);
  if (!change.significant) return {moved + "; nothing here tells whether that is noise."};
  if (!*change.significant) return {moved + ", which is within the noise."};
  return {moved + ": a significant change.", change.difference() > 0 ? Tone::bad : Tone::good};
}

/// "a, b, c and 2 more"
std::string some_of(const std::vector<std::string>& names) {
  const auto end = names.begin() + static_cast<std::ptrdiff_t>(std::min(names.size(), kMostNamed));
  const std::string named = fmt::format("{}", fmt::join(names.begin(), end, ", "));
  return end == names.end() ? named : fmt::format("{} and {} more", named, names.end() - end);
}

std::string failure_sentence(const std::vector<FailedRun>& failed) {
  const FailedRun& first = failed.front();
  if (failed.size() == 1) return fmt::format("The new run {} {}.", first.name, first.how);
  return fmt::format("{} new runs ended badly: {} {}.", failed.size(), first.name, first.how);
}

/// Datasets that have no times to compare are in no figure, so they are named.
void add_dataset_sentences(const std::vector<Dataset>& datasets, std::vector<Sentence>& sentences) {
  std::vector<std::string> failing;
  std::vector<std::string> missing;
  std::size_t timed = 0;
  std::size_t slower = 0;
  std::size_t faster = 0;
  for (const Dataset& dataset : datasets) {
    if (dataset.outcomes[kNew] == Outcome::failed) failing.push_back(dataset.name);
    if (dataset.outcomes[kNew] == Outcome::absent) missing.push_back(dataset.name);
    if (dataset.timed()) ++timed;
    if (dataset.change.significant == true) ++(dataset.change.difference() > 0 ? slower : faster);
  }
  const auto name_first = [&](const std::vector<std::string>& names, std::string_view one,
                              std::string_view more) {
    if (names.empty()) return;
    const std::string text = fmt::format("{} {} the new side: {}.", count_of(names.size(), "dataset"),
                                         names.size() == 1 ? one : more, some_of(names));
    sentences.insert(sentences.begin(), {text, Tone::bad});
  };
  name_first(missing, "is missing from", "are missing from");
  name_first(failing, "fails on", "fail on");
  if (timed < 2) return;
  sentences.push_back({fmt::format("Of {} datasets{}, {} got slower and {} faster.", timed,
                                   timed < datasets.size() ? " that ran on both sides" : "", slower, faster),
                       slower > 0   ? Tone::bad
                       : faster > 0 ? Tone::good
                                    : Tone::neutral});
}

std::string repeats_note(const Sides& sides) {
  const Noise& noise = sides.noise;
  if (noise.sequence == Sequence::in_turn) return "The runs are compared in pairs.";
  if (noise.variation > 0 && std::min(sides.runs[kOld].size(), sides.runs[kNew].size()) == 1) {
    return "A lone run may be far off by chance: give each side five, made in turn.";
  }
  if (noise.variation > 0 && noise.sequence == Sequence::in_blocks) {
    return "One side ran after the other, so the machine may have changed in between: make the runs in turn.";
  }
  return "Noise is judged from the spread of the runs.";
}

std::string_view untested_sentence(Untested untested) {
  switch (untested) {
    case Untested::both_sides_empty:
      return " Nothing is selected on either side, so nothing was compared.";
    case Untested::new_side_empty:
      return " Nothing is selected on the new side. Was something renamed?";
    case Untested::shares_of_everything:
      return " Shares always add up to 100%, so nothing was compared.";
    case Untested::no:
      break;
  }
  return "";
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

std::vector<Sentence> verdict(const Comparison& comparison) {
  std::vector<Sentence> sentences;
  if (!comparison.failed.empty()) {
    // A run that stopped early is no speed-up, so its figures get no sentence.
    return {
        {failure_sentence(comparison.failed) + " Its figures may cover only a part of the work.", Tone::bad}};
  }
  if (comparison.request.normalise && comparison.request.keeps_every_stack()) {
    sentences.push_back({fmt::format("Each side's {} counts as 100%, so only shares are compared.",
                                     comparison.sides.heading)});
  } else {
    sentences.push_back(change_sentence(measured(comparison), comparison.total));
  }
  for (const Clock& clock : comparison.clocks) {
    // CPU time is news only where it shows work that the profile does not.
    const Sentence sentence = change_sentence(measured(clock), clock.change);
    const bool news = sentence.tone != Tone::neutral && sentence.tone != sentences.front().tone;
    if (clock.role == profile::Role::wall_time || news) sentences.push_back(sentence);
  }
  add_dataset_sentences(comparison.datasets, sentences);
  std::ranges::stable_partition(sentences,
                                [](const Sentence& sentence) { return sentence.tone == Tone::bad; });
  return sentences;
}

std::string filter_sentence(const profile::Filter& filter) {
  std::vector<std::string> parts;
  const auto add = [&](std::string_view what, const std::string& text) {
    if (!text.empty()) parts.push_back(fmt::format("{} “{}”", what, text));
  };
  add("only tracks named", filter.track);
  add("only stacks that match", filter.focus);
  for (const std::string& focus : filter.also_focus) add("only stacks that match", focus);
  add("without stacks that match", filter.ignore);
  add("without frames that match", filter.hide);
  if (filter.hide_internals) parts.emplace_back("without internal frames");
  if (filter.collapse_recursion) parts.emplace_back("recursion collapsed");
  return parts.empty() ? "" : fmt::format("Filtered: {}.", fmt::join(parts, "; "));
}

std::string method_note(const Comparison& comparison) {
  const double variation = comparison.sides.noise.variation;
  switch (comparison.method) {
    case Method::repeats:
      return "Figures are means. " + repeats_note(comparison.sides);
    case Method::samples:
    case Method::allowance:
      if (variation == 0) return "Noise is judged from sample counts alone. Real runs may vary more.";
      return fmt::format(
          "Single runs are taken to vary by {:.0f}%, so only large changes show: give each side five, made "
          "in turn.",
          100 * variation);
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
  if (!gate.tripped()) {
    return fmt::format(
        "Gate passed: no significant regression over {}.{}", limit,
        gate.in_doubt ? " There is a larger rise that these runs cannot tell from noise." : "");
  }
  std::string text = fmt::format("Gate of {} failed.{}", limit, untested_sentence(gate.untested));
  if (gate.failed_run) text += " " + failure_sentence(comparison.failed);
  if (gate.total) {
    text += fmt::format(" {} {}.", measured(comparison), movement(comparison.total));
  }
  for (const Clock* clock : gate.clocks)
    text += fmt::format(" {} {}.", measured(*clock), movement(clock->change));
  for (const Dataset* dataset : gate.datasets) {
    text += dataset->newly_failing()
                ? fmt::format(" {} now fails.", dataset->name)
                : fmt::format(" The run time of {} {}.", dataset->name, movement(dataset->change));
  }
  return text;
}

std::string_view clock_name(const Clock& clock) {
  return clock.role == profile::Role::wall_time ? "wall time" : "CPU time";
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
