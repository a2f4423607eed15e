#include "jobs/notices.h"

#include "base/prefetch.h"
#include "jobs/combine.h"

namespace spent::jobs {

void Notices::prefetch(const Job& job) const { spent::prefetch(notices_, id_key(job)); }

std::uint32_t Notices::store(const Job& job) {
  if (free_.empty()) {
    details_.push_back(job);
    return static_cast<std::uint32_t>(details_.size() - 1);
  }
  const std::uint32_t place = free_.back();
  free_.pop_back();
  details_[place] = job;
  return place;
}

bool Notices::add(const LeftOut& row, const Ledger& ledger) {
  const Job& job = row.job;
  const auto [entry, is_new] =
      notices_.try_emplace(id_key(job), Notice{job.start, 0, row.reason, job.scheduler});
  Notice& known = entry->second;
  if (is_new) {
    if (keeps_details_) known.details = store(job);
  } else if (known.start == job.start) {
    if (known.reason == Omission::pending || row.reason == Omission::never_started) known.reason = row.reason;
    if (keeps_details_) combine(details_[known.details], job, ledger);
  } else if (!known.start) {
    known = {job.start, known.details, row.reason, job.scheduler};
    if (keeps_details_) details_[known.details] = job;
  } else {
    return !job.start;
  }
  return true;
}

void Notices::end(const Job& run) {
  const auto found = notices_.find(id_key(run));
  if (found == notices_.end() || (found->second.start && found->second.start != run.start)) return;
  if (keeps_details_) free_.push_back(found->second.details);
  notices_.erase(found);
}

void Notices::drain(const std::function<void(const LeftOut&)>& visit) {
  LeftOut row;
  for (const auto& [id, notice] : notices_) {
    if (keeps_details_) row.job = details_[notice.details];
    row.job.number = id.first;
    row.job.id_rest = id.second;
    row.job.start = notice.start;
    row.job.scheduler = notice.scheduler;
    row.reason = notice.reason;
    visit(row);
  }
  *this = Notices(keeps_details_);
}

}  // namespace spent::jobs
