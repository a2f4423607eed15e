#include "jobs/pipelines.h"

#include <algorithm>

#include "base/scan.h"

namespace spent::jobs {

Task task_of(const Ledger& ledger, const Job& job) {
  if (job.rule != Name::unknown) return {Pipeline::snakemake, ledger.text(job.rule)};
  const std::string_view name = ledger.text(job.name);
  std::string_view process = name;
  // For Torque and PBS, Nextflow drops the brackets that show where the tag starts.
  const bool shows_process = job.scheduler == Scheduler::slurm || contains(name, "_(");
  if (!shows_process || !take_prefix(process, "nf-")) return {Pipeline::none, name};
  process = process.substr(0, process.find("_("));
  const auto fits_a_process = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (process.empty() || !std::ranges::all_of(process, fits_a_process)) return {Pipeline::none, name};
  return {Pipeline::nextflow, process};
}

bool is_uuid(std::string_view name) {
  return name.size() == 36 && name.find_first_not_of("0123456789abcdef-") == std::string_view::npos &&
         std::ranges::count(name, '-') == 4;
}

}  // namespace spent::jobs
