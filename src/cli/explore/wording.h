#pragma once

#include <string>

#include "analysis/jobs.h"
#include "cli/profile/profile_options.h"
#include "terminal/profile/question.h"

/// The plain command for what a pane shows.
namespace spent::cli {

/// `inputs` and `pricing` are words, each after a space. Only top and source take the second, and only they
/// then have the metrics that it brings.
terminal::ProfileWording profile_wording(ProfileOptions options, std::string inputs, std::string pricing);

/// The options for a question to accounting logs, each after a space.
std::string jobs_words(const analysis::JobsRequest& request, const jobs::Calendar& calendar,
                       const std::string& sort);

}  // namespace spent::cli
