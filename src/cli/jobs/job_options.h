#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "cli/jobs/site_options.h"
#include "cli/shared_options.h"
#include "jobs/selection.h"

/// The options of every command that reads accounting logs.
namespace spent::cli {

/// --job, --user, --group, --account, --queue, --qos, --state, --name, --since and --until.
struct JobFilterOptions {
  std::vector<std::string> ids, users, groups, accounts, queues, qos, states;
  std::string name, since, until;

  void declare(Options& options);
  /// Throws UsageError for a state, a time or a pattern that cannot be read.
  jobs::Filter filter(const std::string& time_zone) const;
  /// Those that are set, as shell words with a space before each; empty if none is.
  std::string arguments() const;
};

struct LoadedJobs {
  formats::Contents logs;
  jobs::Filter filter;  ///< For a Selection of them.
  bool is_own = false;  ///< They are from Slurm, and of one user.
};

/// Where jobs come from, and which of them are wanted.
struct JobOptions {
  JobFilterOptions filter;
  SiteOptions site;
  bool all_users = false;

  void declare(Options& options);
  /// Reads the files or, with none, asks Slurm, by default for the user's own jobs of the last seven days.
  /// Warnings are left for the caller to print.
  LoadedJobs load(const std::vector<std::string>& paths, const InputOptions& input) const {
    return load(paths, input, filter.filter(input.time_zone));
  }
  LoadedJobs load(const std::vector<std::string>& paths, InputOptions input, jobs::Filter wanted) const;
  /// The options that are set, as shell words with a space before each.
  std::string arguments() const;
};

/// For logs that were read from files: adds what Slurm says of their cluster, if it is this one, and to the
/// filter the accounts below those that it names.
void add_what_slurm_knows(formats::Contents& logs, jobs::Filter& filter);

/// The ids of Slurm jobs, if each argument is one or is named as a job's output is, and none is a file that
/// spent reads. Else none.
std::vector<std::string> jobs_named_by(const std::vector<std::string>& arguments);

/// Throws UsageError, naming the option, if the text is neither a time nor empty.
std::optional<jobs::Instant> instant_of(const std::string& text, std::string_view option,
                                        const jobs::Calendar& calendar);

/// How far back Slurm is asked without --since.
constexpr jobs::Instant kUsualPeriod = 7 * 86400;

/// For InputOptions::time_zone.
Option time_zone_option(std::string& zone);

/// Each value may itself be a list with commas.
std::vector<std::string> split_commas(const std::vector<std::string>& values);

}  // namespace spent::cli
