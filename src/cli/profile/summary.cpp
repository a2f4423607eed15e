#include "cli/profile/chosen_profile.h"
#include "views/profile/summary_view.h"

namespace spent::cli {

void summarise_profile(formats::Contents contents, const ProfileOptions& options,
                       const SummaryTarget& target) {
  ChosenProfile chosen = options.choose(std::move(contents));
  formats::Contents& input = chosen.contents;
  for (const profile::Profile& run : input.runs->profiles) {
    if (run.benchmark.failure && options.run.empty()) {
      input.warnings.push_back(
          {fmt::format("the run {} failed; --run with its name shows why", run.name), input.name});
    }
  }
  print_warnings(input.warnings);
  views::write_profile_summary(
      target.out, target.terminal, target.format,
      {input.name, input.format, *input.runs, *chosen.profile, *chosen.metric, chosen.sources, chosen.note,
       target.arguments + options.as_typed(), input.recording},
      input.warnings);
}

}  // namespace spent::cli
