#include "analysis/pricing.h"

#include <algorithm>
#include <exception>

#include "analysis/jobs.h"
#include "base/remedy.h"
#include "base/text.h"
#include "profile/prices.h"

namespace spent::analysis {

jobs::Selection jobs_of(const formats::Contents& profile, const formats::Contents& logs,
                        jobs::Filter filter) {
  if (filter.ids.empty() && filter.name.empty()) {
    const std::string* recorded = member(profile.recording, "job_id").text();
    if (recorded == nullptr || recorded->empty())
      throw UsageError(
          with_remedy(visible(profile.name) + ": no job id was recorded with it", Remedy::name_jobs));
    filter.ids = {*recorded};
  }
  jobs::Selection selection(*logs.jobs, filter);
  if (selection.jobs().empty()) throw Error(explain_no_match(logs, filter));
  return selection;
}

views::pricing::Terms price(formats::Contents& profile, const jobs::Selection& selection,
                            std::optional<double> rate) {
  views::pricing::Terms terms = views::pricing::Terms::of(selection, rate);
  if (terms.bill.jobs_without_cores == terms.bill.jobs)
    throw Error("the logs do not say how many cores those jobs held; with sacct, ask for AllocCPUS");
  try {
    add_prices(*profile.runs, terms.bill.used, rate);
  } catch (const Error& error) {
    fail_on(profile.name, error.what());
  }
  return terms;
}

Prices price_inputs(std::vector<formats::Contents>& inputs, const jobs::Filter& filter,
                    std::optional<double> rate, bool asked) {
  const auto logs = std::find_if(inputs.rbegin(), inputs.rend(),
                                 [](const formats::Contents& input) { return input.jobs != nullptr; });
  if (logs == inputs.rend()) {
    if (asked) refuse_without_logs();
    return {};
  }

  Prices prices;
  std::exception_ptr refusal;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    formats::Contents& input = inputs[index];
    if (!input.runs) continue;
    try {
      const jobs::Selection selection = jobs_of(input, *logs, filter);
      prices.bills[index] = {price(input, selection, rate),
                             static_cast<std::size_t>(inputs.rend() - logs - 1)};
      prices.links.emplace_back(index, input.name, selection);
    } catch (const Error& error) {
      refusal = std::current_exception();
      if (asked || !filter.ids.empty())
        input.warnings.push_back({std::string("not priced: ") + error.what()});
    }
  }
  if (asked && refusal && prices.bills.empty()) std::rethrow_exception(refusal);
  return prices;
}

void refuse_without_logs() {
  throw UsageError(with_remedy("pricing a profile takes accounting logs", Remedy::name_logs));
}

}  // namespace spent::analysis
