#include "cli/pricing/priced_command.h"

#include <algorithm>

namespace spent::cli {

void PricedCommand::declare_pricing(Options& options) {
  source_.declare(options);
  Options filters;
  jobs_.declare(filters);
  std::ranges::copy_if(filters, std::back_inserter(options), [](const Option& option) {
    return option.names == "--job" || option.names == "--user" || option.names == "--since" ||
           option.names == "--until" || option.names == "--rate" || option.names == "--billing-rate" ||
           option.names == "--site";
  });
  options.push_back(time_zone_option(time_zone_));
}

void PricedCommand::amend(formats::Contents& contents, const InputOptions& input) {
  InputOptions in_zone = input;
  in_zone.time_zone = time_zone_;
  if (priced()) analysis::require_model(contents, formats::Model::profile);
  const std::optional<LoadedJobs> accounts = source_.load(jobs_, in_zone, {&contents, 1}, priced());
  if (!accounts) return;
  try {
    terms_ = analysis::price(contents, analysis::jobs_of(contents, accounts->logs, accounts->filter));
    std::ranges::copy(accounts->logs.warnings, std::back_inserter(contents.warnings));
  } catch (const Error& error) {
    if (priced()) throw;
    print_notice(fmt::format("{}: {}", analysis::kNotPriced, error.what()));
  }
}

std::optional<views::pricing::Statement> PricedCommand::statement(const Answer& answer,
                                                                  profile::Grouping grouping) const {
  if (!terms_) return std::nullopt;
  return views::pricing::Statement(answer.profile, *terms_, grouping);
}

}  // namespace spent::cli
