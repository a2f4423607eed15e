#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/source_files.h"
#include "cli/shared_options.h"
#include "cli/summary.h"
#include "profile/aggregate.h"
#include "profile/filter.h"

namespace spent::cli {

/// The one profile that a command works on: a run of a file, filtered.
struct ChosenProfile {
  formats::Contents contents;  ///< Its warnings include the run's own.
  std::shared_ptr<const profile::Profile> profile;
  const profile::Metric* metric = nullptr;
  std::string note;  ///< Which dataset was taken, if the user did not say.
  SourceFinder sources;
};

/// The options that all profile commands share.
struct ProfileOptions {
  InputOptions input;
  std::string run;
  std::string metric;
  profile::Filter filter;
  std::vector<std::string> source_folders;
  std::string expr_file;
  bool merge = false;

  void declare(Options& options);
  /// Reads the files; with --merge their profiles come back as one.
  std::vector<formats::Contents> load(const std::vector<std::string>& paths) const;
  ChosenProfile choose(formats::Contents contents) const;
  /// Both, for commands that need one profile. `amend` comes between. Prints the note and the warnings.
  ChosenProfile open(const std::vector<std::string>& paths,
                     const std::function<void(formats::Contents&)>& amend = {}) const;
  SourceFinder sources(const formats::Contents& contents) const;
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
