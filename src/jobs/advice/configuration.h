#pragma once

#include <span>
#include <string>

#include "jobs/advice/advice.h"
#include "jobs/pipelines.h"

namespace spent::jobs {

/// The advice for this pipeline's tasks, for nextflow.config or for a Snakemake profile. Empty if there is
/// none.
std::string pipeline_configuration(const Ledger& ledger, std::span<const Advice> advice, Pipeline pipeline);

/// One piece of advice as its owner would paste it: a script's lines, or its pipeline's configuration.
std::string lines_to_paste(const Ledger& ledger, const Advice& advice);

}  // namespace spent::jobs
