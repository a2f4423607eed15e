#include "cli/pricing/report_pricing.h"

#include <algorithm>
#include <exception>

namespace spent::cli {

ReportPrices price_inputs(std::vector<formats::Contents>& inputs, const JobSource& source,
                          const InputOptions& reading, const JobFilterOptions& filter,
                          std::optional<double> rate) {
  const bool asked = !source.logs.empty() || !source.name.empty();
  if (!source.logs.empty()) inputs.push_back(source.load(reading));
  const auto accounts = std::find_if(inputs.rbegin(), inputs.rend(),
                                     [](const formats::Contents& input) { return input.jobs != nullptr; });
  if (accounts == inputs.rend()) {
    if (asked) refuse_without_logs();
    return {};
  }

  ReportPrices prices;
  std::exception_ptr refusal;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    formats::Contents& input = inputs[index];
    if (!input.runs) continue;
    try {
      const jobs::Selection selection = source.select(input, *accounts, filter);
      prices.bills[index] = {price(input, selection, rate),
                             static_cast<std::size_t>(inputs.rend() - accounts - 1)};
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

}  // namespace spent::cli
