#include "cli/profile/profile_options.h"
#include "views/profile/summary_view.h"

namespace spent::cli {
namespace {

/// The bands of a heap may have none although the stacks beside them do.
bool has_lines(const profile::Profile& profile, const profile::Metric& metric) {
  if (metric.adding != profile::Adding::peak) return !profile.symbols.ranges().empty();
  return !top_rows(profile, metric, profile::Grouping::line, profile::Order::self).empty();
}

std::vector<views::NextStep> next_steps(const analysis::ChosenProfile& chosen, const std::string& arguments) {
  const profile::Profile& profile = *chosen.profile;
  const bool picked_for_user = !chosen.note.empty();
  const std::string run = arguments + (picked_for_user ? option_words("--run", {profile.name}) : "");
  std::vector<views::NextStep> steps{{"spent explore " + run, "all of it, in this terminal"}};
  if (has_lines(profile, *chosen.metric)) {
    steps.push_back({"spent source " + run, "the code with its cost"});
  } else if (chosen.metric->adding != profile::Adding::peak && profile.tree.size() > 1) {
    steps.push_back({"spent tree " + run, "who calls what"});
  }
  steps.push_back({"spent report " + arguments + " --open", "all of it, in the browser"});
  return steps;
}

}  // namespace

void summarise_profile(formats::Contents contents, const ProfileOptions& options,
                       const SummaryTarget& target) {
  analysis::ChosenProfile chosen = choose_profile(std::move(contents), options);
  formats::Contents& input = chosen.contents;
  for (const profile::Profile& run : input.runs->profiles) {
    if (run.benchmark.failure && options.run.empty()) {
      input.warnings.push_back(
          {fmt::format("the run {} failed; --run with its name shows why", run.name), input.name});
    }
  }
  print_warnings(input.warnings);
  views::write_profile_summary(target.out, target.terminal, target.format,
                               {input.name, input.format, *input.runs, *chosen.profile, *chosen.metric,
                                chosen.sources, chosen.note, input.recording},
                               input.warnings);
  if (target.format == views::TableFormat::table)
    views::print_next_steps(target.out, target.terminal,
                            next_steps(chosen, target.arguments + options.as_typed()));
}

}  // namespace spent::cli
