#include "slurm/queue.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "base/lines.h"
#include "base/units.h"
#include "formats/accounting/sacct_layout.h"
#include "formats/accounting/sacct_parser.h"

namespace spent::slurm {
namespace {

namespace accounting = formats::accounting;

constexpr std::string_view kQueueFormat = "--format=%i|%A|%U|%r|%S|%T|%V|%M|%l|%D|%C|%u|%g|%a|%P|%q|%N|%j";
/// sacct's names for the same.
constexpr std::string_view kQueueHeader =
    "JobID|JobIDRaw|UID|Reason|Start|State|Submit|Elapsed|Timelimit|NNodes|AllocCPUS|User|Group|Account|"
    "Partition|QOS|NodeList|JobName\n";
constexpr std::size_t kQueueColumns = 18;
/// sstat calls on every node of every job, so a whole cluster is not asked at once.
constexpr std::size_t kMostSampled = 200;
constexpr std::chrono::seconds kNodesPatience{15};

/// By the id that sstat gives their job.
std::multimap<std::string, jobs::Step> sample_steps(const std::vector<std::string>& raw_ids,
                                                    const jobs::Calendar& calendar, std::string& complaint) {
  std::vector<std::string> command = {"sstat", "--allsteps", "--parsable2", "--noconvert",
                                      "--format=JobID,NTasks,AveCPU,MaxRSS,TRESUsageInTot"};
  add_list(command, "--jobs=", raw_ids);
  const Reply reply = ask(command, kNodesPatience);
  if (!reply.ok()) complaint = reply.complaint;
  std::string_view text = reply.out;
  std::optional<accounting::SacctLayout> layout = accounting::SacctLayout::of_header(take_line(text));
  accounting::SacctParser parser({calendar, accounting::DateOrder::unknown}, false);
  while (layout && !text.empty()) {
    if (layout->take_plain_row(text)) parser.parse(layout->row());
  }
  std::multimap<std::string, jobs::Step> steps;
  for (const accounting::ParsedStep& parsed : parser.steps) {
    // For a step with nothing to sample, sstat prints its largest number.
    constexpr double kImpossibleSeconds = 1e12;
    if (parsed.step.cpu_seconds.value_or(0) < kImpossibleSeconds) steps.emplace(parsed.job_id, parsed.step);
  }
  return steps;
}

}  // namespace

Queue::Queue(const jobs::Filter& filter) {
  std::vector<std::string> command = {"squeue", "--all", "--noheader",
                                      "--states=PENDING,RUNNING,SUSPENDED,CONFIGURING",
                                      std::string(kQueueFormat)};
  add_list(command, "--jobs=", filter.ids);
  add_list(command, "--user=", filter.users);
  add_list(command, "--account=", filter.accounts);
  const Reply reply = ask(command);
  // It forgets a job some minutes after its end.
  if (!reply.ok() && !contains(reply.complaint, "Invalid job id")) complaint_ = reply.complaint;
  if (!reply.ok()) return;
  for (std::vector<std::string_view>& row : rows_of(reply.out, kQueueColumns)) {
    if (row[0].empty() || !is_digit(row[0].front())) continue;
    Entry& entry = entries_[std::string(row[0])] = {std::string(row[1]),
                                                    ::getuid() == 0 || parse_integer(row[2]) == ::getuid()};
    if (row[5] == "PENDING") entry.status = {std::string(row[3]), parse_integer(row[4])};
    std::ranges::replace(row, "(null)", "");
    dump_ += fmt::format("{}{}\n", dump_.empty() ? kQueueHeader : "", fmt::join(row, "|"));
  }
}

void Queue::update(jobs::Ledger& ledger, std::vector<Warning>& warnings) const {
  struct Running {
    std::size_t index;
    std::string id, raw_id;
  };
  std::vector<Running> running;
  for (std::size_t index = 0; index < ledger.left_out().size(); ++index) {
    const jobs::Job& job = ledger.left_out()[index].job;
    const std::string id = ledger.id_of(job);
    // The two may differ on which elements of an array are still waiting.
    const std::string sought = contains(id, "[") ? id.substr(0, id.find('[') + 1) : id;
    const auto entry = entries_.lower_bound(sought);
    if (entry == entries_.end() ||
        !(entry->first == id || (sought != id && entry->first.starts_with(sought))))
      continue;
    if (job.outcome == jobs::Outcome::pending) ledger.update(index, entry->second.status);
    if (job.outcome == jobs::Outcome::running && entry->second.may_sample)
      running.push_back({index, id, entry->second.raw_id});
  }
  if (running.empty()) return;
  std::ranges::stable_sort(running, std::greater(), [&](const Running& one) {
    return ledger.left_out()[one.index].job.core_seconds();
  });
  if (running.size() > kMostSampled) {
    warnings.push_back(
        {fmt::format("the use so far is known for the {} largest of {} only; name a job to see its own",
                     kMostSampled, count_of(static_cast<double>(running.size()), "running job"))});
    running.resize(kMostSampled);
  }
  std::vector<std::string> raw_ids;
  raw_ids.reserve(running.size());
  for (const Running& one : running) raw_ids.push_back(one.raw_id);
  std::string complaint;
  const std::multimap<std::string, jobs::Step> steps = sample_steps(raw_ids, ledger.calendar(), complaint);
  if (!complaint.empty())
    warnings.push_back({"sstat failed, so what running jobs have used may be unknown: " + complaint});
  for (const Running& one : running) {
    jobs::Status status;
    for (auto [step, end] = steps.equal_range(steps.contains(one.id) ? one.id : one.raw_id); step != end;
         ++step)
      status.samples.push_back(step->second);
    ledger.update(one.index, status);
  }
}

}  // namespace spent::slurm
