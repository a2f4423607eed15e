#pragma once

#include <vector>

#include "views/html/jobs/jobs_document.h"

namespace spent::views::html {

/// Writes what the page says in words of the `listed` jobs: how each ended, its advice and its findings.
void write_job_notes(Document& document, const jobs::Selection& selection,
                     const std::vector<const jobs::Job*>& listed, const JobsInput& input);

}  // namespace spent::views::html
