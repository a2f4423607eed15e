#pragma once

#include "analysis/pricing.h"
#include "cli/pricing/pricing_options.h"
#include "cli/profile/profile_command.h"

namespace spent::cli {

/// A profile command that prices its answer by accounting logs, or by what Slurm has on its job.
class PricedCommand : public ProfileCommand {
 protected:
  void declare_pricing(Options& options);
  bool priced() const {
    return !source_.logs.empty() || !source_.name.empty() || !jobs_.filter.arguments().empty() ||
           jobs_.site.has_rates();
  }
  /// Nothing unless the profile was priced.
  std::optional<views::pricing::Statement> statement(const Answer& answer, profile::Grouping grouping) const;

 private:
  void amend(formats::Contents& contents, const InputOptions& input) final;

  JobSource source_;
  JobOptions jobs_;
  std::string time_zone_;
  std::optional<views::pricing::Terms> terms_;
};

}  // namespace spent::cli
