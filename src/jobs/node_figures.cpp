#include "jobs/node_figures.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "jobs/hosts.h"
#include "jobs/request.h"

namespace spent::jobs {
namespace {

using NodeKey = std::pair<Name, HostNumbers::Number>;  ///< With its cluster.

/// Whether the job's own record shows it, whatever else the logs hold.
bool holds_whole_nodes(const Ledger& ledger, const Job& job) {
  if (request_of(ledger, job).exclusive) return true;
  const Site& site = ledger.site();
  const auto partition = site.partitions.find(ledger.text(job.queue));
  const auto size = partition != site.partitions.end() && partition->second.node_cores
                        ? partition->second.node_cores
                        : site.terms.node_cores;
  return size && job.cores && job.nodes && *job.cores >= *size * *job.nodes;
}

/// The runs that were on a node at the same time as another.
absl::flat_hash_set<const Job*> runs_with_neighbours(const Ledger& ledger) {
  std::vector<const Job*> runs;
  runs.reserve(ledger.size() + ledger.left_out().size());
  for (std::size_t index = 0; index < ledger.size(); ++index) runs.push_back(&ledger[index]);
  for (const LeftOut& row : ledger.left_out()) runs.push_back(&row.job);
  std::erase_if(runs, [](const Job* job) { return !job->start; });
  std::ranges::sort(runs, {}, [](const Job* job) { return *job->start; });
  absl::flat_hash_set<const Job*> shared;
  absl::flat_hash_map<NodeKey, const Job*> last_to_leave;
  HostNumbers numbers;
  for (const Job* job : runs) {
    numbers.for_each(ledger.text(job->hosts), [&](HostNumbers::Number node) {
      const Job*& other = last_to_leave[{job->cluster, node}];
      if (other != nullptr && other->span()->end > *job->start) shared.insert({job, other});
      if (other == nullptr || other->span()->end < job->span()->end) other = job;
    });
  }
  return shared;
}

}  // namespace

void forget_silent_gpus(Blocks<Job>& jobs, const Ledger& ledger) {
  absl::flat_hash_set<std::pair<Name, Name>> kinds;
  absl::flat_hash_set<NodeKey> nodes;
  HostNumbers numbers;
  std::vector<Job*> silent;
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    Job& job = jobs[index];
    if (!job.gpu_is_peak) continue;
    if (job.gpu_busy == 0) {
      silent.push_back(&job);
      continue;
    }
    kinds.emplace(job.cluster, job.gpu_type);
    numbers.for_each(ledger.text(job.hosts),
                     [&](HostNumbers::Number node) { nodes.emplace(job.cluster, node); });
  }
  for (Job* job : silent) {
    bool reports = job->gpu_type != Name::unknown ? kinds.contains({job->cluster, job->gpu_type})
                                                  : count_hosts(ledger.text(job->hosts)) > 0;
    if (job->gpu_type == Name::unknown)
      numbers.for_each(ledger.text(job->hosts), [&](HostNumbers::Number node) {
        reports = reports && nodes.contains({job->cluster, node});
      });
    if (reports) continue;
    job->gpu_busy = std::nullopt;
    job->gpu_is_peak = false;
  }
}

void forget_shared_energy(Blocks<Job>& jobs, const Ledger& ledger) {
  std::vector<Job*> metered;
  bool several_users = false;
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    if (jobs[index].energy_joules) metered.push_back(&jobs[index]);
    several_users = several_users || jobs[index].user != jobs[0].user;
  }
  if (metered.empty()) return;
  // One user's logs do not show who else was there.
  const bool shows_neighbours = several_users && ledger.site().has_every_job;
  const absl::flat_hash_set<const Job*> shared = runs_with_neighbours(ledger);
  for (Job* job : metered) {
    const bool was_seen_alone = shows_neighbours && job->start && job->hosts != Name::unknown;
    if (shared.contains(job) || !(was_seen_alone || holds_whole_nodes(ledger, *job)))
      job->energy_joules = std::nullopt;
  }
}

}  // namespace spent::jobs
