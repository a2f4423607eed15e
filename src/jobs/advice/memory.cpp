#include <algorithm>
#include <cmath>

#include "jobs/advice/reasons.h"
#include "jobs/advice/sizing.h"

namespace spent::jobs {
namespace {

using MemoryBy = Request::MemoryBy;

constexpr double kMebibyte = 1 << 20;
constexpr double kGibibyte = 1 << 30;

double round_memory(double bytes) {
  return round_up(bytes, bytes > 2 * kGibibyte ? kGibibyte : 128 * kMebibyte);
}

double cores_to_be(const Draft& draft) {
  return std::max(1.0, draft.advice.cores.advised.value_or(draft.advice.cores.requested.value_or(1)));
}

/// How many times the job would be given the amount in its line.
double memory_shares(const Draft& draft) {
  switch (draft.latest().request.memory_by) {
    case MemoryBy::core:
    case MemoryBy::process:
      return cores_to_be(draft);
    case MemoryBy::gpu:
      return draft.latest().job->gpus.value_or(1);
    case MemoryBy::chunk:
      return draft.latest().request.chunks;
    case MemoryBy::node:
    case MemoryBy::unknown:
      return draft.nodes();
    default:
      return 1;
  }
}

/// The amount that the line must have for this run.
double share_needed(const Draft& draft, const Evidence& run) {
  const MemoryBounds& used = *run.memory;
  // Where the scheduler chooses the number of nodes, it may put the whole job on one.
  const double node = draft.has_fixed_nodes() ? used.node : used.job;
  switch (draft.latest().request.memory_by) {
    case MemoryBy::core:
      return used.core * run.job->cores.value_or(1) / cores_to_be(draft);
    case MemoryBy::gpu:
      return node / std::max(1U, run.job->gpus.value_or(1) / run.nodes.value_or(1));
    case MemoryBy::total:
      // It is divided equally among the nodes.
      return node * std::max(draft.nodes(), draft.latest().request.chunks);
    default:
      return node;
  }
}

std::string_view obstacle_to_memory(const Draft& draft) {
  const Request& request = draft.latest().request;
  if (request.memory_by == MemoryBy::address_space) return reason::kVirtual;
  if (request.memory_by == MemoryBy::chunk && request.unlike_chunks) return reason::kUnlikeChunks;
  if (std::ranges::any_of(draft.runs, &Evidence::steps_share_memory)) return reason::kStepsAsk;
  const auto requested = draft.advice.memory.requested;
  const bool unlike = requested && std::ranges::any_of(draft.runs, [&](const Evidence& run) {
                        return run.is_whole() && run.memory && run.memory->job > *requested &&
                               run.job->mem_requested_bytes.number() > requested;
                      });
  return unlike ? reason::kUnlikeRuns : "";
}

void set_share(Draft& draft, double bytes) {
  draft.memory_each = bytes;
  draft.advice.memory.advised = bytes * memory_shares(draft);
}

double most_needed(const Draft& draft) {
  double most = 0;
  for (const Evidence& run : draft.runs) {
    if (run.memory) most = std::max(most, share_needed(draft, run));
  }
  return most;
}

/// A run that was killed needed more than its limit, by an unknown amount.
void size_after_kills(Draft& draft) {
  ResourceAdvice& memory = draft.advice.memory;
  std::optional<double> limit;
  for (const Evidence& run : draft.runs) {
    if (run.ran_out_of_memory) limit = std::max(limit, run.job->mem_requested_bytes.number());
  }
  if (!limit || !memory.requested ||
      (draft.latest().request.syntax == Request::Syntax::sbatch && !draft.latest().nodes)) {
    memory.reason = limit && memory.requested ? reason::kNoNodes : reason::kNoLimit;
  } else if (with_margin(*limit) <= *memory.requested) {
    memory.advised = memory.requested;
  } else if (draft.latest().lopsided && draft.latest().request.memory_by == MemoryBy::unknown) {
    // Asked by core, its fullest node had more than an equal share.
    memory.reason = reason::kUneven;
  } else {
    set_share(draft,
              round_memory(with_margin(std::max(*limit, memory.peak.value_or(0))) / memory_shares(draft)));
  }
}

void size_from_use(Draft& draft) {
  ResourceAdvice& memory = draft.advice.memory;
  memory.reason = draft.gap_in(&Evidence::why_no_memory);
  if (!memory.reason.empty()) return;
  const double share = round_memory(with_margin(most_needed(draft)));
  // A bound above the request proves nothing: the runs got by. Only certain use raises it.
  const bool overran = std::ranges::any_of(
      draft.runs, [&](const Evidence& run) { return run.memory && run.memory->least > memory.requested; });
  if (!memory.requested || share * memory_shares(draft) < *memory.requested) return set_share(draft, share);
  if (overran) return set_share(draft, round_memory(with_margin(*memory.peak) / memory_shares(draft)));
  if (with_margin(*memory.peak) < 0.75 * *memory.requested && draft.nodes() * memory_shares(draft) > 1) {
    memory.reason = reason::kFullestNode;
  } else {
    memory.advised = memory.requested;
  }
}

/// Memory that is asked for by core, or left to the site's default, would shrink with the cores.
void keep_total_memory(Draft& draft) {
  const MemoryBy by = draft.latest().request.memory_by;
  const ResourceAdvice& memory = draft.advice.memory;
  if (draft.memory_each || !draft.advice.cores.changes() || !memory.requested) return;
  if (by != MemoryBy::unknown && by != MemoryBy::core && by != MemoryBy::process) return;
  if (by == MemoryBy::process && draft.advice.cores.grows()) return;
  draft.memory_each = round_up(*memory.requested / memory_shares(draft), kMebibyte);
}

}  // namespace

void size_memory(Draft& draft) {
  ResourceAdvice& memory = draft.advice.memory;
  memory.reason = obstacle_to_memory(draft);
  if (memory.reason.empty()) (memory.ran_out > 0 ? size_after_kills : size_from_use)(draft);
  keep_total_memory(draft);
}

bool fits_memory(const Draft& draft, const Evidence& run) {
  if (run.ran_out_of_memory) return false;
  const ResourceAdvice& memory = draft.advice.memory;
  const auto total = memory.advised ? memory.advised : memory.requested;
  // It got by on what it asked for.
  if (!total || (run.job->mem_requested_bytes && run.job->mem_requested_bytes.number() <= total)) return true;
  return run.memory && share_needed(draft, run) <= *total / memory_shares(draft);
}

}  // namespace spent::jobs
