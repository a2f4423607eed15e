#pragma once

#include <string_view>

#include "jobs/job.h"

namespace spent::formats::accounting {

/// Takes the use of the job's GPUs from the summary that jobstats leaves in AdminComment: `JS1:` and base64
/// of gzipped JSON. False if it is damaged; any other comment is passed over.
bool read_jobstats(std::string_view comment, jobs::Job& job);

}  // namespace spent::formats::accounting
