#include "cli/pricing/pricing_options.h"

#include "base/pattern.h"
#include "base/text.h"
#include "profile/prices.h"

namespace spent::cli {

void JobSource::declare(Options& options) {
  options.push_back({"--jobs", &logs, "FILE", "Accounting logs, or their folder, to price the profile with"});
  options.push_back({"--job-name", &name, "PATTERN", "Price it as every job whose whole name matches"});
}

formats::Contents JobSource::load(InputOptions input) const {
  input.format.clear();  // It is the profile's.
  std::vector<formats::Contents> loaded = input.load(logs);
  for (const formats::Contents& contents : loaded) require_model(contents, formats::Model::jobs);
  return std::move(loaded.front());
}

jobs::Selection JobSource::select(const formats::Contents& profile, const formats::Contents& accounts,
                                  JobFilterOptions filter) const {
  if (!name.empty()) {
    [[maybe_unused]] const Pattern checked(name, "--job-name");
    filter.name = name;
    filter.name_option = "--job-name";
  }
  if (filter.ids.empty() && filter.name.empty()) {
    const std::string* recorded = member(profile.recording, "job_id").text();
    if (recorded == nullptr || recorded->empty()) {
      throw UsageError(visible(profile.name) +
                       ": no job id was recorded with it, so say which jobs it stands for: "
                       "--job ID, or --job-name PATTERN");
    }
    filter.ids = {*recorded};
  }
  jobs::Selection selection = filter.select(*accounts.jobs);
  if (selection.jobs().empty()) throw Error(filter.explain_no_match(accounts));
  return selection;
}

void refuse_without_logs() {
  throw UsageError("pricing a profile takes accounting logs; name them with --jobs LOG");
}

views::pricing::Terms price(formats::Contents& profile, const jobs::Selection& selection,
                            std::optional<double> rate) {
  views::pricing::Terms terms = views::pricing::Terms::of(selection, rate);
  if (terms.bill.jobs_without_cores == terms.bill.jobs)
    throw Error("the logs do not say how many cores those jobs held; with sacct, ask for AllocCPUS");
  try {
    add_prices(*profile.runs, terms.bill.used, rate);
  } catch (const Error& error) {
    throw Error(visible(profile.name) + ": " + error.what());
  }
  return terms;
}

}  // namespace spent::cli
