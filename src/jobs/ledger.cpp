#include "jobs/ledger.h"

#include <algorithm>
#include <tuple>

#include "base/prefetch.h"
#include "jobs/amount.h"
#include "jobs/combine.h"
#include "jobs/ledger_tables.h"

namespace spent::jobs {
namespace {

/// Such records are joined as they come, so that reading a dump twice takes no more memory.
bool is_plain_repeat(const Job& a, const Job& b) {
  const auto facts = [](const Job& job) {
    return std::tuple(job.cluster, job.user, job.submit, job.start, job.end, job.wall_seconds, job.outcome,
                      job.exit_code, job.twin);
  };
  return facts(a) == facts(b);
}

bool is_plain_repeat(const Step& a, const Step& b) {
  const auto facts = [](const Step& step) {
    return std::tuple(step.cluster, step.kind, step.number, step.start, step.wall_seconds, step.run_seconds);
  };
  return facts(a) == facts(b);
}

}  // namespace

Ledger::Ledger(Calendar calendar, const std::optional<std::vector<Name Job::*>>& only_names)
    : calendar_(std::move(calendar)), tables_(std::make_unique<Tables>(jobs_)) {
  if (!only_names) return;
  tables_->names_steps = false;
  // The user helps to tell runs apart.
  std::erase_if(tables_->kept, [&](Tables::KeptName each) {
    return each.name != &Job::user && std::ranges::count(*only_names, each.name) == 0;
  });
}

Ledger::~Ledger() = default;

void Ledger::add(const Job& job) {
  const std::size_t index = jobs_.size();
  jobs_.push_back(job);
  jobs_[index].last_step = std::nullopt;
  const auto [first, is_new] = tables_->firsts.insert(FirstRecord::of(job, index));
  auto& further = tables_->further;
  if (!is_new && is_plain_repeat(jobs_[first->index], job)) {
    combine(jobs_[first->index], job, *this);
    jobs_.pop_back();
  } else if (!is_new) {
    further[id_key(job)].finished.push_back(static_cast<std::uint32_t>(index));
  } else if (job.scheduler != Scheduler::slurm && !further.empty()) {
    // Nearly every Torque or PBS job was queued and started first. Holding those records would triple the
    // memory.
    const auto found = further.find(id_key(job));
    if (found == further.end()) return;
    FurtherRecords& records = found->second;
    std::erase_if(records.unfinished, [&](const LeftOut& row) {
      return row.job.scheduler != Scheduler::slurm && (!row.job.start || row.job.start == job.start);
    });
    if (records.unfinished.empty() && records.phases.empty() && !records.last_step) further.erase(found);
  }
}

void Ledger::add(const LeftOut& row) { tables_->further[id_key(row.job)].unfinished.push_back(row); }

void Ledger::add_phase(const Job& phase) { tables_->further[id_key(phase)].phases.push_back(phase); }

void Ledger::add_step(Step step, const JobTexts& texts) {
  NamePool& names = tables_->names;
  step.cluster = Name{names.intern(texts.cluster)};
  if (tables_->names_steps) {
    step.name = Name{names.intern(texts.name)};
    step.hosts = Name{names.intern(texts.hosts)};
  }
  Job owner;
  set_id(owner, texts.id);
  const auto first = tables_->find_first(owner);
  auto& last = first ? jobs_[*first].last_step : tables_->further[id_key(owner)].last_step;
  constexpr int kMostCompared = 4;  // finish() finds the other repeats.
  auto earlier = last;
  for (int compared = 0; earlier && compared < kMostCompared;
       ++compared, earlier = steps_[*earlier].previous) {
    if (is_plain_repeat(steps_[*earlier], step)) return combine(steps_[*earlier], step, *this);
  }
  step.previous = std::exchange(last, static_cast<std::uint32_t>(steps_.size()));
  steps_.push_back(step);
}

std::vector<Step> Ledger::steps_of(const Job& job) const {
  std::vector<Step> steps;
  for (auto at = job.last_step; at; at = steps_[*at].previous) steps.push_back(steps_[*at]);
  std::ranges::reverse(steps);
  return steps;
}

void Ledger::set_id(Job& job, std::string_view id) {
  std::string_view rest = id;
  job.number = rest.starts_with('0') ? OptionalNumber<std::uint64_t>() : take_amount(rest);
  job.id_rest = Name{tables_->names.intern(job.number ? rest : id)};
}

void Ledger::name(Job& job, const JobTexts& texts) {
  NamePool& names = tables_->names;
  set_id(job, texts.id);
  job.cluster = Name{names.intern(texts.cluster)};
  for (const auto [name, text] : tables_->kept) job.*name = Name{names.intern(texts.*text)};
  prefetch(tables_->firsts, FirstRecord::of(job, 0));
}

std::string_view Ledger::text(Name name) const { return tables_->names[static_cast<std::uint32_t>(name)]; }

std::size_t Ledger::name_count() const { return tables_->names.size(); }

std::string Ledger::id_of(const Job& job) const {
  return (job.number ? std::to_string(*job.number) : "").append(text(job.id_rest));
}

}  // namespace spent::jobs
