#pragma once

#include <cstdint>
#include <string_view>

#include "jobs/ledger.h"

namespace spent::jobs {

enum class Pipeline : std::uint8_t { none, nextflow, snakemake };
constexpr std::string_view name_of(Pipeline pipeline) {
  return pipeline == Pipeline::none ? "" : pipeline == Pipeline::nextflow ? "nextflow" : "snakemake";
}

/// What a job does again and again.
struct Task {
  Pipeline pipeline = Pipeline::none;
  std::string_view name;  ///< Nextflow's process, Snakemake's rule, or else the job's name.
};
Task task_of(const Ledger& ledger, const Job& job);

/// Snakemake gives all the jobs of one run such a name.
bool is_uuid(std::string_view name);

}  // namespace spent::jobs
