#include "formats/accounting/run.h"

#include <algorithm>

#include "formats/accounting/resources.h"

namespace spent::formats::accounting {
namespace {

using jobs::Outcome;

/// Added to the number of the signal that ended a job.
constexpr std::int32_t kSignalled = 256;

/// The sum of `amount_of(item) * item.count` over a list; nothing if no item has an amount.
template <class Take, class AmountOf>
Amount sum_over(std::string_view list, Take take, AmountOf amount_of) {
  Amount sum;
  while (!list.empty()) {
    const auto item = take(list);
    const Amount each = amount_of(item);
    if (!each) continue;
    const Amount all = times(*each, item.count);
    if (!all || *all > INT64_MAX - sum.value_or(0)) return std::nullopt;
    sum = sum.value_or(0) + *all;
  }
  return sum;
}

Amount cpus_of(const Chunk& chunk) { return chunk.cpus; }

std::string_view node_request(const RunFields& fields) {
  return is_present(fields.nodes) ? fields.nodes : fields.neednodes;
}

/// PBS writes the totals of `select` beside it, so it is needed only where they are missing.
std::string_view unsummed_select(const RunFields& fields) {
  return is_present(fields.ncpus) ? std::string_view() : fields.select;
}

Amount cores_of(const RunFields& fields, Amount slots) {
  if (const Amount cpus = sum_over(fields.exec_vnode, take_vnode, cpus_of)) return cpus;
  if (slots) return slots;
  const auto ppn = [](const NodeRequest& part) { return Amount(part.ppn.value_or(1)); };
  if (const Amount cores = sum_over(node_request(fields), take_node_request, ppn)) return cores;
  if (const Amount procs = parse_amount(fields.procs)) return procs;
  if (const Amount cpus = parse_amount(fields.ncpus)) return cpus;
  if (const Amount cpus = sum_over(fields.select, take_select_chunk, cpus_of)) return cpus;
  return sum_over(fields.task_request, take_task_request,
                  [](const Chunk& task) { return Amount(task.cpus.value_or(1)); });
}

Amount gpus_of(const RunFields& fields) {
  const auto gpus = [](const auto& item) { return Amount(item.gpus); };
  if (const Amount total = parse_amount(fields.ngpus)) return total;
  if (contains(node_request(fields), "gpus="))
    return sum_over(node_request(fields), take_node_request, gpus).value_or(0);
  if (const Amount total = parse_amount(fields.gpus)) return total;
  if (const Amount total = sum_over(fields.task_request, take_task_request, gpus)) return total;
  return sum_over(unsummed_select(fields), take_select_chunk, gpus).value_or(0);
}

Amount requested_memory(const RunFields& fields, Dialect dialect, Amount cores) {
  if (const Amount total = parse_size(fields.mem, dialect)) return total;
  if (const Amount each = parse_size(fields.pmem, dialect)) return cores ? times(*each, *cores) : Amount();
  const auto memory = [dialect](const Chunk& chunk) { return parse_size(chunk.memory, dialect); };
  if (const Amount total = sum_over(fields.task_request, take_task_request, memory)) return total;
  return sum_over(unsummed_select(fields), take_select_chunk, memory);
}

/// A negative status is the scheduler's own reason, and the two number theirs differently.
Outcome scheduler_verdict(std::int32_t status, Dialect dialect) {
  if (dialect == Dialect::torque) {
    if (status == -10) return Outcome::out_of_memory;
    if (status == -11 || status == -12) return Outcome::timeout;
    return status == -3 ? Outcome::requeued : Outcome::failed;
  }
  if (status == -26 || status == -27) return Outcome::out_of_memory;
  if (status == -28 || status == -29) return Outcome::timeout;
  if (status == -14 || status == -20) return Outcome::node_failure;
  return status == -3 || status == -11 ? Outcome::requeued : Outcome::failed;
}

Outcome outcome_of(const jobs::Job& job, Dialect dialect, char type) {
  constexpr std::int32_t kTerminated = kSignalled + 15;
  const std::int32_t status = *job.exit_code;
  if (type == 'R') {
    return scheduler_verdict(status, dialect) == Outcome::node_failure ? Outcome::node_failure
                                                                       : Outcome::requeued;
  }
  if (status < 0) return scheduler_verdict(status, dialect);
  if (status == 0) return Outcome::completed;
  // Maui, Moab and older servers enforce the limit with an ordinary signal.
  if (status > kSignalled && job.wall_efficiency() >= 1.0) return Outcome::timeout;
  return status == kTerminated ? Outcome::cancelled : Outcome::failed;
}

}  // namespace

jobs::OptionalNumber<std::uint32_t> instant_of(std::string_view text) {
  const jobs::OptionalNumber<std::uint32_t> seconds = parse_amount(text);
  return seconds == 0U ? std::nullopt : seconds;
}

void doubt_last_value(const RunFields& fields, std::string_view text, jobs::Job& job) {
  const auto may_be_cut = [&](std::string_view value) {
    const bool is_whole_clock =
        std::ranges::count(value, ':') >= 2 && value.size() > 3 && value[value.size() - 3] == ':';
    return is_present(value) && value.end() == text.end() && !is_whole_clock && !value.ends_with('b');
  };
  if (may_be_cut(fields.used_cput)) job.cpu_is_lower_bound = bool(job.cpu_seconds);
  if (may_be_cut(fields.used_mem)) job.mem_used_bytes = std::nullopt;
  // A cut takes off a digit at least.
  if (may_be_cut(fields.used_walltime) && job.start && job.end &&
      *job.end > *job.start + std::uint64_t{5} * job.wall_seconds) {
    job.wall_seconds = *job.end - *job.start;
    job.wall_is_inferred = true;
  }
}

jobs::Job RunReader::read(const RunFields& fields, Dialect dialect, char type, std::string& hosts) {
  jobs::Job job;
  job.scheduler = dialect == Dialect::pbs ? jobs::Scheduler::pbs : jobs::Scheduler::torque;
  job.submit = instant_of(fields.ctime);
  job.eligible = instant_of(fields.etime);
  job.start = instant_of(fields.start);
  job.end = instant_of(fields.end);
  const std::uint32_t elapsed = std::max(job.end.value_or(0), *job.start) - *job.start;
  const jobs::OptionalNumber<std::uint32_t> walltime = parse_duration(fields.used_walltime);
  job.wall_seconds = walltime.value_or(elapsed);
  job.wall_is_inferred = !walltime;
  job.wall_requested_seconds = parse_duration(fields.walltime);
  job.cpu_seconds = parse_duration(fields.used_cput);

  const Amount cores = cores_of(fields, read_hosts(fields.exec_host));
  write_hosts(hosts);
  job.cores = cores;
  job.nodes = hosts_.empty() ? parse_amount(fields.nodect) : Amount(hosts_.size());
  job.gpus = gpus_of(fields);
  job.mem_used_bytes = parse_size(fields.used_mem, dialect);
  // A job that was polled at all has some memory. The zeros of one that was not are no measurement.
  if (job.mem_used_bytes == 0U) {
    job.mem_used_bytes = std::nullopt;
    if (job.cpu_seconds == 0.0 && job.wall_seconds > 0) job.cpu_seconds = std::nullopt;
  }
  job.mem_requested_bytes = requested_memory(fields, dialect, cores);

  job.exit_code = is_word(fields.exit_status, "0")
                      ? 0
                      : jobs::OptionalNumber<std::int32_t>(parse_integer<std::int32_t>(fields.exit_status));
  if (job.exit_code) job.outcome = outcome_of(job, dialect, type);
  constexpr std::int32_t kLastSignal = 64;
  if (const std::int32_t status = job.exit_code.value_or(0); status > kSignalled) {
    // Where the job dumped core, the status has 128 more.
    if (const std::int32_t signal = status % 128;
        signal > 0 && signal <= kLastSignal && status < 2 * kSignalled)
      job.signal = std::optional(signal);
  }
  return job;
}

/// Leaves each host in `hosts_` once, and returns the slots on all of them.
Amount RunReader::read_hosts(std::string_view exec_host) {
  hosts_.clear();
  std::uint64_t total = 0;
  while (!exec_host.empty()) {
    const HostSlots item = take_host_slots(exec_host);
    const Amount cores = count_cores(item);
    if (!cores || item.host.empty() || *cores > UINT32_MAX) {
      hosts_.clear();
      break;
    }
    if (hosts_.empty() || hosts_.back().host != item.host) hosts_.push_back({item.host});
    hosts_.back().cores += *cores;
    total += *cores;
  }
  if (hosts_.size() <= 1) return hosts_.empty() ? Amount() : total;
  std::sort(hosts_.begin(), hosts_.end(),
            [](const HostCores& a, const HostCores& b) { return a.host < b.host; });
  std::size_t last = 0;
  for (std::size_t i = 1; i < hosts_.size(); ++i) {
    if (hosts_[i].host == hosts_[last].host) {
      hosts_[last].cores += hosts_[i].cores;
    } else {
      hosts_[++last] = hosts_[i];
    }
  }
  hosts_.resize(last + 1);
  return total;
}

void RunReader::write_hosts(std::string& hosts) const {
  const bool even = std::all_of(hosts_.begin(), hosts_.end(),
                                [&](const HostCores& host) { return host.cores == hosts_.front().cores; });
  for (const HostCores& host : hosts_) {
    if (&host != hosts_.data()) hosts.push_back(',');
    hosts.append(host.host);
    if (!even) hosts.append(1, '*').append(std::to_string(host.cores));
  }
}

}  // namespace spent::formats::accounting
