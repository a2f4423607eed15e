#include "jobs/advice/evidence.h"

#include "jobs/advice/reasons.h"
#include "jobs/advice/step_evidence.h"

namespace spent::jobs {
namespace {

/// A shell and its helpers take about this much, so a sample below it may have missed the program.
constexpr double kShellBytes = 32 << 20;

void read_pbs_totals(Evidence& run) {
  const Job& job = *run.job;
  run.tasks = run.request.tasks.value_or(run.request.chunks);
  run.tasks_assumed = !run.request.tasks;
  run.task_cores = run.request.threads;
  if (run.tasks_assumed && run.request.chunks > 1) run.why_no_layout = reason::kLauncher;
  if (run.request.unlike_chunks) run.why_no_layout = reason::kUnlikeChunks;
  // The total may all have been on one node, or in one process.
  if (const auto bytes = job.measured_mem_bytes()) run.memory = {*bytes, *bytes, *bytes, *bytes};

  // Other nodes report only what was started through the scheduler. More work than one node can do shows that
  // they did.
  const double nodes = run.nodes.value_or(1);
  if (nodes > 1 && run.busy_cores.value_or(0) <= 1.05 * job.cores.value_or(0) / nodes)
    run.why_no_cpu = run.why_no_memory = run.busy_cores ? reason::kOtherNodes : reason::kNoCpu;
}

void doubt_tiny_figures(Evidence& run) {
  const std::uint32_t seconds = run.job->wall_seconds;
  const bool idle = run.busy_cores == 0.0 || (seconds >= 600 && run.busy_cores.value_or(1) < 0.01);
  if (idle && run.why_no_cpu.empty()) run.why_no_cpu = reason::kUnseen;
  if (!run.memory || !run.why_no_memory.empty()) return;
  if (run.memory->least < kShellBytes && idle) {
    run.why_no_memory = reason::kUnseen;
  } else if (run.memory->least == 0 || (run.memory->least < kShellBytes && seconds < kBriefSeconds)) {
    run.why_no_memory = reason::kNoMemory;
  }
}

/// Without cgroups a scheduler kills such a job with a plain signal, and calls it failed.
bool died_over_its_memory(const Evidence& run) {
  const Job& job = *run.job;
  if (job.outcome != Outcome::failed || !job.mem_requested_bytes) return false;
  return job.mem_used_bytes.number() >= job.mem_requested_bytes.number() ||
         (run.memory && run.even && job.scheduler == Scheduler::slurm &&
          run.memory->least * run.nodes.value_or(1) >= *job.mem_requested_bytes.number());
}

}  // namespace

Evidence evidence_of(const Ledger& ledger, const Job& job) {
  Evidence run;
  run.job = &job;
  run.request = request_of(ledger, job);
  if (job.nodes.value_or(0) > 0) run.nodes = *job.nodes;
  run.ran_out_of_memory = job.outcome == Outcome::out_of_memory;
  if (const auto cpu = job.measured_cpu_seconds()) run.busy_cores = busy_cores_of(*cpu, job.wall_seconds);
  if (job.scheduler == Scheduler::slurm) {
    read_steps(ledger, run);
  } else {
    read_pbs_totals(run);
  }
  if (job.resized) run.why_no_cpu = run.why_no_memory = reason::kResized;
  doubt_tiny_figures(run);
  if (died_over_its_memory(run)) run.ran_out_of_memory = true;

  if (!run.busy_cores && run.why_no_cpu.empty()) run.why_no_cpu = reason::kNoCpu;
  if (!run.memory && run.why_no_memory.empty()) run.why_no_memory = reason::kNoMemory;
  if (!run.why_no_cpu.empty()) run.busy_cores.reset();
  if (!run.why_no_memory.empty()) run.memory.reset();
  return run;
}

}  // namespace spent::jobs
