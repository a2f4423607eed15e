#include "record/allocation.h"

#include <fmt/core.h>
#include <zlib.h>

#include <initializer_list>

#include "base/environment.h"
#include "base/limits.h"
#include "base/scan.h"

namespace spent::record {
namespace {

using Names = std::initializer_list<const char*>;

std::string first_of(Names names) {
  for (const char* name : names) {
    if (std::string value = variable(name); !value.empty()) return value;
  }
  return "";
}

std::optional<std::int64_t> number_in(Names names) {
  const std::optional<std::uint32_t> number = parse_integer<std::uint32_t>(first_of(names));
  return number ? std::optional<std::int64_t>(*number) : std::nullopt;
}

/// "4(x2),8" is 16.
std::optional<std::int64_t> sum_of_counts(std::string_view list) {
  std::int64_t sum = 0;
  while (!list.empty()) {
    std::string_view item = take_until(list, ',');
    const std::int64_t count = take_integer<std::uint16_t>(item).value_or(0);
    sum += count * (take_prefix(item, "(x") ? take_integer<std::uint32_t>(item).value_or(1) : 1);
  }
  return sum > 0 ? std::optional(sum) : std::nullopt;
}

void add_job(Allocation& found) {
  const std::string array = variable("SLURM_ARRAY_JOB_ID");
  const std::string element = variable("SLURM_ARRAY_TASK_ID");
  found.job_id = first_of({"SLURM_JOB_ID", "SLURM_JOBID", "PBS_JOBID"});
  std::string whole = found.job_id;
  if (!array.empty() && !element.empty()) {
    found.job_id = fmt::format("{}_{}", array, element);
    whole = array;
  }
  whole = whole.substr(0, whole.find('['));
  if (whole.empty()) return;
  found.family = fmt::format("job {} {}", whole, variable("SLURM_CLUSTER_NAME"));
  if (whole != found.job_id) found.shared_name = whole;
  found.attempt = number_in({"SLURM_RESTART_COUNT"}).value_or(0);
  found.cores = sum_of_counts(first_of({"SLURM_JOB_CPUS_PER_NODE", "PBS_NP", "NCPUS"}));
  const std::int64_t mebibytes = number_in({"SLURM_MEM_PER_NODE"})
                                     .value_or(number_in({"SLURM_MEM_PER_CPU"}).value_or(0) *
                                               number_in({"SLURM_CPUS_ON_NODE"}).value_or(0));
  if (mebibytes > 0) found.memory_bytes = static_cast<double>(mebibytes) * limits::kMiB;
}

/// mpirun comes first, since under Slurm its ranks inherit the variables of the step that started their node.
void add_launch(Allocation& found) {
  const std::string step = variable("SLURM_STEP_ID");
  found.rank = number_in({"OMPI_COMM_WORLD_RANK", "PMI_RANK"});
  std::optional<std::int64_t> tasks = number_in({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"});
  if (!found.rank && !step.empty()) {
    found.rank = number_in({"SLURM_PROCID"});
    tasks = number_in({"SLURM_STEP_NUM_TASKS"});
  }
  found.tasks = tasks.value_or(1);
  if (found.tasks < 2) {
    found.tasks = 1;
    found.rank.reset();
    return;
  }
  std::string launch;
  for (const char* name : {"PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports", "PMI_KVSNAME",
                           "PMI_JOBID", "I_MPI_HYDRA_UUID"})
    launch += variable(name);
  // Not the launcher's own words, which may be a key.
  if (found.family.empty()) found.family = launch.empty() ? "" : "launch " + checksum(launch);
  if (!found.shared_name.empty()) return;
  if (!found.job_id.empty()) {
    found.shared_name = step.empty() ? found.job_id : found.job_id + "." + step;
  } else if (!launch.empty()) {
    found.shared_name = checksum(launch);
  }
}

}  // namespace

Allocation current_allocation() {
  Allocation found;
  add_job(found);
  add_launch(found);
  if (variable_if_set("CUDA_VISIBLE_DEVICES") || !found.job_id.empty())
    found.gpus = variable("CUDA_VISIBLE_DEVICES");
  return found;
}

std::string checksum(std::string_view bytes) {
  return fmt::format("{:08x}", ::crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace spent::record
