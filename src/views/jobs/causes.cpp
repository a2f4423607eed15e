#include "views/jobs/causes.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/scan.h"
#include "base/units.h"
#include "jobs/step_use.h"
#include "views/jobs/ending.h"
#include "views/jobs/wording.h"

namespace spent::views::accounting {
namespace {

/// By Linux's numbers.
constexpr int kKill = 9;
constexpr std::pair<int, std::string_view> kSignalCauses[] = {
    {2, "was interrupted"},
    {4,
     "hit an instruction that this node's processor lacks; build the program for the nodes that it runs on"},
    {6, "aborted itself, as after a failed assertion or an uncaught exception; its output should say which"},
    {7, "crashed with a bus error, as when a file that it had mapped shrank, or shared memory ran out"},
    {8, "crashed on an arithmetic error, such as a division by zero"},
    {11, "crashed with a segmentation fault: it used memory that was not its own, or overflowed its stack"},
    {13, "wrote to a pipe that nothing read any more"},
    {15, "was told to stop, by something other than its time limit"},
    {24, "reached its limit on CPU time"},
    {25, "reached its limit on the size of a file"},
    {53, "could not start, most often because the folder of its output file is missing or full"}};

/// Slurm's reasons, by a part of the word.
constexpr std::pair<std::string_view, std::string_view> kWaitCauses[] = {
    {"DependencyNeverSatisfied", "it depends on a job that did not end as required, so it will never start"},
    {"Dependency", "it waits for another job"},
    {"Priority", "other jobs are ahead of it"},
    {"Resources", "it is next, and waits for nodes to be free"},
    {"BeginTime", "its start was set for later"},
    {"JobHeldUser", "it is on hold; scontrol release lets it go"},
    {"JobHeldAdmin", "an administrator has put it on hold"},
    {"JobArrayTaskLimit", "its array has as many elements running as it allows"},
    {"PartitionTimeLimit", "it asks for more time than its partition allows"},
    {"PartitionNodeLimit", "it asks for a number of nodes that its partition does not allow"},
    {"PartitionConfig", "it asks for more than its partition has"},
    {"Partition", "its partition is not taking jobs"},
    {"NotAvail",
     "nodes that it needs are down or reserved, as before maintenance; a shorter time limit may fit"},
    {"Reserv", "it waits for a reservation"},
    {"Licenses", "it waits for a licence"},
    {"Minutes", "it would take more than is left of the allocation"},
    {"PerJob", "it asks for more than one job may have"},
    {"PerUser", "its user has as much running as the site allows"},
    {"Grp", "its account or QOS has as much running as the site allows"},
    {"Limit", "a limit of its account or QOS holds it back"},
    {"None", "the scheduler has not looked at it yet"}};

std::string cause_of_wait(const jobs::Ledger& ledger, const jobs::LeftOut& row) {
  const std::string_view reason = ledger.text(row.waits_for);
  const auto* known =
      std::ranges::find_if(kWaitCauses, [&](const auto& cause) { return contains(reason, cause.first); });
  std::string words = known == std::end(kWaitCauses) ? std::string(reason)
                      : reason == "None"             ? std::string(known->second)
                                                     : fmt::format("{} ({})", known->second, reason);
  if (row.expected_start)
    words += ledger.calendar().format(*row.expected_start, "; Slurm expects it to start at %Y-%m-%d %H:%M");
  return words;
}

std::string memory_asked(const jobs::Job& job) {
  return job.mem_requested_bytes ? fmt::format("the {} of memory that it asked for",
                                               amount(job.mem_requested_bytes.number(), unit::kBytes))
                                 : "the memory that it asked for";
}

/// What follows its subject. A shell gives 128 more than the signal that killed its last command.
std::string cause_of_exit(const jobs::Job& job, int code, int signal) {
  constexpr int kShellBase = 128;
  if (signal == 0 && code > kShellBase && code < kShellBase + 32) signal = code - kShellBase;
  if (signal == kKill) {
    if (jobs::ratio(job.mem_used_bytes.number(), job.mem_requested_bytes.number()) >= 0.9)
      return fmt::format("was killed when the job had used {}, against {}; ask for more",
                         amount(job.mem_used_bytes.number(), unit::kBytes), memory_asked(job));
    return fmt::format("was killed, most often for needing more than {}: a peak can fall between two samples",
                       memory_asked(job));
  }
  const auto* known = std::ranges::find(kSignalCauses, signal, [](const auto& cause) { return cause.first; });
  if (known != std::end(kSignalCauses)) return std::string(known->second);
  if (signal != 0) return fmt::format("was ended by signal {}", signal);
  if (code == 127)
    return "ended with exit code 127: a command or a library was not found; check its modules and paths";
  if (code == 126) return "ended with exit code 126: a file could not be run; check its permissions";
  return code > 0 ? fmt::format("ended itself with exit code {}; its output should say why", code)
                  : "failed; its output should say why";
}

}  // namespace

std::string cause_of_ending(const jobs::Ledger& ledger, const jobs::Job& job) {
  using enum jobs::Outcome;
  if (const jobs::LeftOut* row = ledger.row_of(job); row != nullptr && job.outcome != running)
    return job.outcome == pending ? cause_of_wait(ledger, *row)
                                  : "it was cancelled or refused before it started";
  if (job.outcome == timeout) {
    const std::string limit = job.wall_requested_seconds
                                  ? " of " + amount(job.wall_requested_seconds.number(), unit::kSeconds)
                                  : "";
    return "it reached its time limit" + limit +
           "; ask for more, or save its progress and go on in another job";
  }
  if (job.outcome == out_of_memory)
    return "it needed more than " + memory_asked(job) + ", and was killed; ask for more";
  if (job.outcome == node_failure)
    return "a node failed under it, which is not the job's fault; submit it again";
  if (job.outcome == preempted) return "it had to make way for a job of higher priority";
  if (job.outcome == requeued) return "it was stopped and put back in the queue";
  if (job.outcome != failed && (job.outcome != completed || job.failed_steps.value_or(0) == 0)) return {};
  const std::string anyway = job.outcome == completed ? "the script went on, but " : "";
  for (const jobs::Step& step : ledger.steps_of(job)) {
    const std::string title = step_title(step, ledger.text(step.name));
    if (step.outcome == out_of_memory)
      return fmt::format("{}{} needed more than {}, and was killed; ask for more", anyway, title,
                         memory_asked(job));
    if (step.kind == jobs::Step::Kind::launched && has_failed(step, job))
      return anyway + title + " " + cause_of_exit(job, step.exit_code, step.signal);
  }
  return job.outcome == failed ? "it " + cause_of_exit(job, job.exit_code.value_or(0), job.signal.value_or(0))
                               : anyway + "a step failed";
}

}  // namespace spent::views::accounting
