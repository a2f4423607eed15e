#include "jobs/ledger.h"

#include <absl/container/flat_hash_set.h>
#include <absl/hash/hash.h>

#include "jobs/amount.h"
#include "jobs/name_pool.h"

namespace spent::jobs {
namespace {

/// A run's place in the ledger, with the hash of its identity: growing the set then reads no job.
struct RunSlot {
  std::uint32_t index;
  std::uint32_t hash;
};

struct RunHash {
  std::size_t operator()(RunSlot slot) const { return slot.hash * kHashMultiplier >> 16; }
};

auto identity_of(const Job& job) { return std::tuple(*job.number, job.id_rest, job.cluster, *job.start); }

std::uint32_t hash_of_run(const Job& job) {
  const std::uint64_t names =
      static_cast<std::uint64_t>(job.id_rest) << 32 | static_cast<std::uint64_t>(job.cluster);
  return static_cast<std::uint32_t>(absl::HashOf(*job.number, names, *job.start));
}

struct SameRun {
  const Ledger* ledger;

  bool operator()(RunSlot a, RunSlot b) const {
    return a.hash == b.hash && identity_of((*ledger)[a.index]) == identity_of((*ledger)[b.index]);
  }
};

}  // namespace

struct Ledger::Tables {
  explicit Tables(const Ledger& ledger) : runs(0, RunHash{}, SameRun{&ledger}) {}

  NamePool names;
  absl::flat_hash_set<RunSlot, RunHash, SameRun> runs;
};

Ledger::Ledger(Calendar calendar)
    : calendar_(std::move(calendar)), tables_(std::make_unique<Tables>(*this)) {}
Ledger::~Ledger() = default;

std::size_t Ledger::add(const JobTexts& texts, const Job& figures) {
  if (size_ == blocks_.size() * kBlockJobs) blocks_.emplace_back().reserve(kBlockJobs);
  Job& job = blocks_.back().emplace_back(figures);
  set_texts(texts, job);
  if (job.start) {
    const auto [slot, is_new] = tables_->runs.insert({static_cast<std::uint32_t>(size_), hash_of_run(job)});
    if (!is_new) {
      amend(slot->index) = job;
      blocks_.back().pop_back();
      return slot->index;
    }
  }
  return size_++;
}

void Ledger::set_texts(const JobTexts& texts, Job& job) {
  std::string_view rest = texts.id;
  job.number = rest.starts_with('0') ? Known<std::uint64_t>() : take_amount(rest);
  job.id_rest = tables_->names.intern(job.number ? rest : texts.id);
  job.cluster = tables_->names.intern(texts.cluster);
  job.user = tables_->names.intern(texts.user);
  job.group = tables_->names.intern(texts.group);
  job.account = tables_->names.intern(texts.account);
  job.queue = tables_->names.intern(texts.queue);
  job.name = tables_->names.intern(texts.name);
  job.hosts = tables_->names.intern(texts.hosts);
  job.other = tables_->names.intern(texts.other);
}

std::string_view Ledger::text(Name name) const { return tables_->names[name]; }

std::size_t Ledger::name_count() const { return tables_->names.size(); }

std::string Ledger::id_of(const Job& job) const {
  return (job.number ? std::to_string(*job.number) : "").append(text(job.id_rest));
}

}  // namespace spent::jobs
