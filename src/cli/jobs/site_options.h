#pragma once

#include <functional>
#include <optional>
#include <string>

#include "cli/command.h"
#include "jobs/site.h"

namespace spent::cli {

/// --site, and the options that override it: --rate, --gpu-rate, --billing-rate and --capacity.
class SiteOptions {
 public:
  void declare(Options& options);
  bool has_rates() const { return rates_.has_rates(); }
  /// Without --site, the first site.yaml in the user's and the system's folders of configuration, if any.
  jobs::Site site() const;
  /// For InputOptions::site. Wrong usage, and a file that was named and is wrong, are thrown at once.
  std::function<jobs::Site()> reader() const;
  /// Those that are set, as shell words with a space before each.
  std::string arguments() const;
  /// Those of them that the price of a profile's lines depends on.
  std::string core_arguments() const;

 private:
  std::string path_;
  jobs::Terms rates_;
  std::optional<double> capacity_;
};

}  // namespace spent::cli
