#include "cli/pricing/priced_command.h"

#include <algorithm>

namespace spent::cli {

void PricedCommand::declare_pricing(Options& options) {
  source_.declare(options);
  Options filters;
  filter_.declare(filters);
  std::ranges::copy_if(filters, std::back_inserter(options), [](const Option& option) {
    return option.names == "--job" || option.names == "--user" || option.names == "--since" ||
           option.names == "--until";
  });
  options.push_back({"--rate", &rate_, "PRICE", "The price of a core-hour, to show costs"});
  options.push_back(time_zone_option(time_zone_));
}

void PricedCommand::amend(formats::Contents& contents, const InputOptions& input) {
  if (!priced()) {
    if (!source_.name.empty() || !filter_.arguments().empty() || rate_) analysis::refuse_without_logs();
    return;
  }
  analysis::require_model(contents, formats::Model::profile);
  const jobs::Filter filter = source_.narrowed(filter_.filter(time_zone_));
  InputOptions in_zone = input;
  in_zone.time_zone = time_zone_;
  const formats::Contents accounts = source_.load(in_zone);
  std::ranges::copy(accounts.warnings, std::back_inserter(contents.warnings));
  terms_ = analysis::price(contents, analysis::jobs_of(contents, accounts, filter), rate_);
}

std::optional<views::pricing::Statement> PricedCommand::statement(const Answer& answer,
                                                                  profile::Grouping grouping) const {
  if (!terms_) return std::nullopt;
  return views::pricing::Statement(answer.profile, *terms_, grouping);
}

}  // namespace spent::cli
