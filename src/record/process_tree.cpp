#include "record/process_tree.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "base/units.h"
#include "record/files.h"

namespace spent::record {
namespace {

constexpr double kNotableMemoryChange = 0.01;

/// Moves `known` up to `total`, and returns by how much.
double catch_up(double& known, double total) {
  const double more = std::max(0.0, total - known);
  known += more;
  return more;
}

}  // namespace

ProcessTree::ProcessTree(formats::recording::JournalWriter& journal)
    : journal_(journal), own_program_(link_of(::getpid(), "exe")) {
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);  // R starts a cluster's workers through a shell that ends at once.
  for (const pid_t id : numbered_entries("/proc")) others_.insert(id);
}

void ProcessTree::look(double now) {
  now = std::max(std::round(now), last_look_ + 1);
  discover();
  // Parents first: a child that is reaped between the two readings must not count twice.
  for (Followed& process : followed_) {
    if (!process.end) read(process, now);
  }
  for (Followed& process : followed_) {
    if (!process.end || *process.end == now) share_out_children(process);
  }
  // One that has ended stays for a look, until its parent is sure to have reported it.
  std::erase_if(followed_, [&](Followed& process) {
    if (!process.end || *process.end == now) return false;
    write_off(process);
    return true;
  });
  last_look_ = now;
}

void ProcessTree::discover() {
  std::set<pid_t> others;
  std::vector<std::pair<pid_t, ProcessStatus>> fresh;
  for (const pid_t id : numbered_entries("/proc")) {
    if (others_.contains(id)) {
      others.insert(others.end(), id);
    } else if (!by_id_.contains(id)) {
      if (std::optional<ProcessStatus> status = status_of(id)) fresh.emplace_back(id, std::move(*status));
    }
  }
  std::ranges::stable_sort(fresh, {}, [](const auto& entry) { return entry.second.born; });
  for (const auto& [id, status] : fresh) {
    // What a helper leaves behind is adopted too, such as perf's addr2line. It is still in the helper's
    // group.
    const bool is_helpers = status.group != ::getpgrp() && others_.contains(status.group);
    if (is_helpers || (status.parent != ::getpid() && !by_id_.contains(status.parent))) {
      others.insert(id);
      continue;
    }
    Followed& process = followed_.emplace_back();
    process.id = id;
    if (const auto parent = by_id_.find(status.parent); parent != by_id_.end())
      process.is_under_recorder =
          parent->second->is_under_recorder || link_of(status.parent, "exe") == own_program_;
    process.start = process.use.from = process.use.to = last_look_;
    process.status.born = status.born;
    rename(process, status);
    by_id_[id] = &process;
  }
  others_ = std::move(others);
}

void ProcessTree::rename(Followed& process, const ProcessStatus& status) {
  std::string name(base_name(link_of(process.id, "exe")));
  if (constexpr std::string_view kGone = " (deleted)"; name.ends_with(kGone))
    name.resize(name.size() - kGone.size());
  if (name.empty() && status.title != process.status.title)
    name = status.title.substr(0, status.title.find(' '));
  process.status.title = status.title;
  if (name.empty() || name == process.name) return;
  process.name = name;
  journal_.process(process.start, process.id, status.born, name);
}

void ProcessTree::read(Followed& process, double now) {
  const std::optional<ProcessStatus> status = status_of(process.id);
  if (!status || status->born != process.status.born) {
    process.room = std::max(1.0, process.busy_cores) * (now - last_look_);
    return end(process, now);
  }
  rename(process, *status);
  const double cpu = std::max(0.0, status->cpu - process.cpu);
  process.status = *status;
  process.parent = status->parent;
  process.busy_cores = cpu / (now - last_look_);
  process.use.to = now;
  if (!status->ended) process.use.resident = status->resident;
  peak_resident_ = std::max(peak_resident_, status->resident);
  add_cpu(process, cpu);
  if (cpu > 0) {  // One that did not run has nothing else to tell.
    process.traffic = traffic_of(process.id);
    const std::map<pid_t, ThreadTimes> threads = threads_of(process.id);
    process.thread_shares.clear();
    for (const auto& [id, times] : threads) {
      ThreadTimes& known = process.threads[id];
      const ThreadTimes more{catch_up(known.cpu, times.cpu), catch_up(known.queued, times.queued)};
      if (more.cpu + more.queued == 0) continue;
      process.thread_shares[id] = more.cpu;
      process.thread_uses[id].cpu += more.cpu;
      process.thread_uses[id].queued += more.queued;
    }
    std::erase_if(process.threads, [&](const auto& entry) { return !threads.contains(entry.first); });
  }
  if (status->ended && status->parent == ::getpid() && process.id != command_) {
    ::waitpid(process.id, nullptr, WNOHANG);
    end(process, now);
  }
}

void ProcessTree::end(Followed& process, double now) {
  process.end = process.use.to = now;
  by_id_.erase(process.id);
  Followed* heir = heir_of(process);
  if (heir == nullptr) return;
  heir->explained_cpu += process.cpu + process.explained_cpu;
  heir->explained_traffic.read += process.explained_traffic.read;
  heir->explained_traffic.written += process.explained_traffic.written;
  process.parent = heir->id;
}

/// The nearest ancestor that still runs, whose figures for its children now include this process.
ProcessTree::Followed* ProcessTree::heir_of(const Followed& process) {
  if (const auto running = by_id_.find(process.parent); running != by_id_.end()) return running->second;
  const auto parent = std::ranges::find(followed_, process.parent, &Process::id);
  const auto running = parent == followed_.end() ? by_id_.end() : by_id_.find(parent->parent);
  return running == by_id_.end() ? nullptr : running->second;
}

/// What reaped children used after they were last seen goes to them, as far as they can have used it. The
/// rest is that of children that were never seen.
void ProcessTree::share_out_children(Followed& parent) {
  parent.use.read += catch_up(parent.explained_traffic.read, parent.traffic.read);
  parent.use.written += catch_up(parent.explained_traffic.written, parent.traffic.written);
  double rest = catch_up(parent.explained_cpu, parent.status.children_cpu);
  if (rest == 0) return;
  std::vector<Followed*> children;
  double weights = 0;
  const auto weight_of = [](const Followed& child) { return child.busy_cores + 0.01; };
  for (Followed& child : followed_) {
    if (child.room == 0 || child.parent != parent.id) continue;
    children.push_back(&child);
    weights += weight_of(child);
  }
  const double whole = rest;
  for (Followed* child : children) {
    const double cpu = std::min(std::exchange(child->room, 0), whole * weight_of(*child) / weights);
    double shares = 0;
    for (const auto& [id, part] : child->thread_shares) shares += part;
    for (const auto& [id, part] : child->thread_shares)
      child->thread_uses[id].cpu += cpu * share(part, shares);
    add_cpu(*child, cpu);
    rest -= cpu;
  }
  parent.use.children_cpu += rest;
  cpu_ += rest;
}

void ProcessTree::add_cpu(Followed& process, double cpu) {
  process.cpu += cpu;
  process.use.cpu += cpu;
  cpu_ += cpu;
}

void ProcessTree::write_down(Followed& process) {
  formats::recording::ProcessUse& use = process.use;
  const bool changed =
      use.cpu + use.children_cpu + use.read + use.written >= 1 ||
      std::abs(use.resident - process.written_resident) > kNotableMemoryChange * use.resident;
  if (changed && use.to > use.from) {
    journal_.use(process.id, use);
    process.written_resident = use.resident;
    for (const auto& [id, times] : std::exchange(process.thread_uses, {}))
      journal_.use(process.id, id, {use.from, use.to, times.cpu, times.queued});
  }
  use = {.from = use.to, .to = use.to, .resident = use.resident};
}

void ProcessTree::write_down() {
  for (Followed& process : followed_) {
    if (!process.end) write_down(process);
  }
}

void ProcessTree::write_off(Followed& process) {
  write_down(process);
  journal_.end(process.end.value_or(last_look_), process.id);
}

void ProcessTree::finish() {
  for (Followed& process : followed_) write_off(process);
  followed_.clear();
  by_id_.clear();
}

std::vector<const Process*> ProcessTree::running() const {
  std::vector<const Process*> running;
  for (const Followed& process : followed_) {
    if (!process.end && !process.status.ended && !process.is_under_recorder) running.push_back(&process);
  }
  return running;
}

}  // namespace spent::record
