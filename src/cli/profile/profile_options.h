#pragma once

#include <string>
#include <vector>

#include "analysis/profiles.h"
#include "cli/shared_options.h"
#include "cli/summary.h"

namespace spent::cli {

/// The options that all profile commands share.
struct ProfileOptions : analysis::ProfileRequest {
  InputOptions input;

  void declare(Options& options);
  /// Throws UsageError, so that a bad filter is reported before a long read.
  void check_patterns() const;
  /// Reads the files; with --merge their profiles come back as one.
  std::vector<formats::Contents> load(const std::vector<std::string>& paths) const;
  /// Prints the note and the warnings.
  analysis::ChosenProfile choose(formats::Contents contents) const;
  /// The options that another command needs to see the same profile, each after a space.
  std::string as_typed() const;
};

/// The value of --by; the function, if it names no other.
profile::Grouping grouping_named(std::string_view name);
/// The value of --sort.
profile::Order order_named(std::string_view name);

/// Prints the warnings too, since choosing a run can add some.
void summarise_profile(formats::Contents contents, const ProfileOptions& options,
                       const SummaryTarget& target);

}  // namespace spent::cli
