#include "jobs/ledger.h"

#include <absl/container/flat_hash_set.h>
#include <absl/hash/hash.h>

#include <algorithm>

#include "base/name_pool.h"
#include "base/prefetch.h"
#include "jobs/amount.h"

namespace spent::jobs {
namespace {

constexpr int kCacheBits = 13;

struct NamedText {
  Name Job::*name;
  std::string_view JobTexts::*text;
};

/// A run's place in the ledger, with the hash of its identity.
struct RunSlot {
  std::uint32_t index;
  std::uint32_t hash;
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
  explicit Tables(const Ledger& ledger) : runs(0, StoredHash{}, SameRun{&ledger}) {}

  NamePool names{kCacheBits};
  std::vector<NamedText> kept{{&Job::user, &JobTexts::user},       {&Job::group, &JobTexts::group},
                              {&Job::account, &JobTexts::account}, {&Job::queue, &JobTexts::queue},
                              {&Job::name, &JobTexts::name},       {&Job::hosts, &JobTexts::hosts},
                              {&Job::other, &JobTexts::other}};
  absl::flat_hash_set<RunSlot, StoredHash, SameRun> runs;
};

Ledger::Ledger(Calendar calendar, const std::optional<std::vector<Name Job::*>>& only_names)
    : calendar_(std::move(calendar)), tables_(std::make_unique<Tables>(*this)) {
  if (!only_names) return;
  std::erase_if(tables_->kept,
                [&](NamedText each) { return std::ranges::count(*only_names, each.name) == 0; });
}

Ledger::~Ledger() = default;

std::size_t Ledger::add(const Job& job) {
  if (size_ == blocks_.size() * kBlockJobs) blocks_.emplace_back().reserve(kBlockJobs);
  blocks_.back().push_back(job);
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

void Ledger::name(Job& job, const JobTexts& texts) {
  NamePool& names = tables_->names;
  std::string_view rest = texts.id;
  job.number = rest.starts_with('0') ? OptionalNumber<std::uint64_t>() : take_amount(rest);
  job.id_rest = Name{names.intern(job.number ? rest : texts.id)};
  job.cluster = Name{names.intern(texts.cluster)};
  for (const auto [name, text] : tables_->kept) job.*name = Name{names.intern(texts.*text)};
  prefetch(tables_->runs, RunSlot{0, hash_of_run(job)});
}

std::string_view Ledger::text(Name name) const { return tables_->names[static_cast<std::uint32_t>(name)]; }

std::size_t Ledger::name_count() const { return tables_->names.size(); }

std::string Ledger::id_of(const Job& job) const {
  return (job.number ? std::to_string(*job.number) : "").append(text(job.id_rest));
}

}  // namespace spent::jobs
