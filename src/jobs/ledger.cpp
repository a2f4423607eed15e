#include "jobs/ledger.h"

#include <algorithm>
#include <tuple>

#include "base/prefetch.h"
#include "jobs/amount.h"
#include "jobs/combine.h"
#include "jobs/ledger_tables.h"
#include "jobs/step_use.h"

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

}  // namespace

Ledger::Ledger(Calendar calendar, Site site, const std::optional<std::vector<Name Job::*>>& only_names,
               bool only_counts)
    : calendar_(std::move(calendar)),
      site_(std::move(site)),
      tables_(std::make_unique<Tables>(jobs_, !only_counts)) {
  tables_->names_steps = !only_names;
  for (const auto [name, text] : Tables::kNames) {
    if (!only_names || std::ranges::count(*only_names, name) > 0) keep(name);
  }
  keep(&Job::user);  // It helps to tell runs apart.
  if (!site_.partitions.empty()) keep(&Job::queue);
}

void Ledger::keep(Name Job::*name) {
  using Kept = Tables::KeptName;
  if (std::ranges::count(tables_->kept, name, &Kept::name) == 0)
    tables_->kept.push_back(*std::ranges::find(Tables::kNames, name, &Kept::name));
}

Ledger::~Ledger() = default;

void Ledger::add(const Job& job) {
  const std::size_t index = jobs_.size();
  jobs_.push_back(job);
  jobs_[index].last_step = std::nullopt;
  const std::uint32_t first = tables_->last_first = tables_->first_of_last();
  const bool is_new = first == index;
  tables_->has_gpus |= job.gpus.value_or(0) > 0;
  tables_->has_energy |= bool(job.energy_joules);
  if (job.scheduler != Scheduler::slurm) tables_->notices.end(job);
  if (!is_new && is_plain_repeat(jobs_[first], job)) {
    combine(jobs_[first], job, *this);
    jobs_.pop_back();
  } else if (!is_new) {
    tables_->further[id_key(job)].finished.push_back(static_cast<std::uint32_t>(index));
  }
}

void Ledger::add(const LeftOut& row) {
  if (row.job.scheduler == Scheduler::slurm || !tables_->notices.add(row, *this))
    tables_->further[id_key(row.job)].unfinished.push_back(row);
}

void Ledger::add_notices(std::span<const BareNotice> notices) {
  LeftOut row;
  std::vector<std::pair<OptionalNumber<std::uint64_t>, Name>> ids;
  ids.reserve(notices.size());
  for (const BareNotice& notice : notices) {
    set_id(row.job, notice.id);
    tables_->notices.prefetch(row.job);
    ids.emplace_back(row.job.number, row.job.id_rest);
  }
  for (std::size_t index = 0; index < notices.size(); ++index) {
    std::tie(row.job.number, row.job.id_rest) = ids[index];
    row.job.start = notices[index].start;
    row.reason = notices[index].reason;
    add(row);
  }
}

void Ledger::add_phase(const Job& phase) { tables_->further[id_key(phase)].phases.push_back(phase); }

void Ledger::add_step(std::string_view job_id, Step step, const StepTexts& texts) {
  Job owner;
  set_id(owner, job_id);
  const auto first = tables_->find_first(owner);
  link_step(step, texts, first ? jobs_[*first].last_step : tables_->further[id_key(owner)].last_step);
}

void Ledger::add_step_of_last(Step step, const StepTexts& texts) {
  link_step(step, texts, jobs_[tables_->last_first].last_step);
}

void Ledger::link_step(Step& step, const StepTexts& texts, OptionalNumber<std::uint32_t>& last) {
  NamePool& names = tables_->names;
  step.cluster = Name{names.intern(texts.cluster)};
  if (tables_->names_steps) {
    step.name = Name{names.intern(texts.name)};
    step.hosts = Name{names.intern(texts.hosts)};
  }
  constexpr int kMostCompared = 4;  // finish() finds the other repeats.
  auto earlier = last;
  for (int compared = 0; earlier && compared < kMostCompared;
       ++compared, earlier = steps_.previous(*earlier)) {
    if (steps_[*earlier] == step) return;
  }
  last = steps_.add(step, last);
}

std::vector<Step> Ledger::steps_of(const Job& job) const {
  std::vector<Step> steps;
  for (auto at = job.last_step; at; at = steps_.previous(*at)) steps.push_back(steps_[*at]);
  std::ranges::reverse(steps);
  return steps;
}

const LeftOut* Ledger::row_of(const Job& job) const {
  const auto row =
      std::ranges::lower_bound(left_out_, &job, {}, [](const LeftOut& each) { return &each.job; });
  return row != left_out_.end() && &row->job == &job ? &*row : nullptr;
}

void Ledger::update(std::size_t index, const Status& status) {
  LeftOut& row = left_out_[index];
  row.waits_for = Name{tables_->names.intern(status.waits_for)};
  row.expected_start = status.expected_start;
  if (status.samples.empty()) return;
  std::vector<Step> steps = steps_of(row.job);
  for (const Step& sample : status.samples) {
    const auto known = std::ranges::find(steps, sample.id(), &Step::id);
    known == steps.end() ? steps.push_back(sample) : combine(*known, sample, *this);
  }
  row.job.last_step = std::nullopt;
  for (const Step& step : steps) row.job.last_step = steps_.add(step, row.job.last_step);
  take_sampled_use_from(row.job, steps);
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
  // These show whose figures a node's are. A running job has none yet, and may be a neighbour.
  if (job.gpus.value_or(0) > 0 || job.energy_joules || !job.end) {
    job.gpu_type = Name{names.intern(texts.gpu_type)};
    job.hosts = Name{names.intern(texts.hosts)};
    job.request = Name{names.intern(texts.request)};
  }
  if (job.scheduler != Scheduler::slurm) tables_->notices.prefetch(job);
  if (!tables_->rises(job)) prefetch(tables_->firsts, FirstRecord::of(job, 0));
}

std::string_view Ledger::text(Name name) const { return tables_->names[static_cast<std::uint32_t>(name)]; }

std::size_t Ledger::name_count() const { return tables_->names.size(); }

std::string Ledger::id_of(const Job& job) const {
  return (job.number ? std::to_string(*job.number) : "").append(text(job.id_rest));
}

}  // namespace spent::jobs
