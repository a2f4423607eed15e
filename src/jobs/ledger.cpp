#include "jobs/ledger.h"

#include <absl/container/flat_hash_set.h>
#include <absl/hash/hash.h>

#include "base/scan.h"
#include "base/string_pool.h"
#include "base/text.h"

namespace spent::jobs {
namespace {

/// A run's place in the ledger, with the hash of its identity: growing the set then reads no job.
struct RunSlot {
  std::uint32_t index;
  std::uint32_t hash;
};

struct RunHash {
  std::size_t operator()(RunSlot slot) const { return slot.hash * std::size_t{0x9E3779B97F4A7C15} >> 16; }
};

auto identity_of(const Job& job) { return std::tuple(*job.number, job.id_rest, job.cluster, *job.start); }

struct SameRun {
  const Ledger* ledger;

  bool operator()(RunSlot a, RunSlot b) const {
    return a.hash == b.hash && identity_of((*ledger)[a.index]) == identity_of((*ledger)[b.index]);
  }
};

}  // namespace

struct Ledger::Tables {
  explicit Tables(const Ledger& ledger) : runs(0, RunHash{}, SameRun{&ledger}) { names.intern(""); }

  Name intern(std::string_view text) {
    if (text.empty()) return Name::unknown;
    return Name{is_ascii(text) ? names.intern(text) : names.intern(to_utf8(text))};
  }

  StringPool names;
  absl::flat_hash_set<RunSlot, RunHash, SameRun> runs;
};

Ledger::Ledger(Calendar calendar)
    : calendar_(std::move(calendar)), tables_(std::make_unique<Tables>(*this)) {}
Ledger::~Ledger() = default;

std::size_t Ledger::add(const JobTexts& texts, Job job) {
  set_texts(texts, job);
  if (size_ == blocks_.size() * kBlockJobs) blocks_.emplace_back().reserve(kBlockJobs);
  blocks_.back().push_back(job);
  if (job.start) {
    const auto [slot, is_new] = tables_->runs.insert(
        {static_cast<std::uint32_t>(size_), static_cast<std::uint32_t>(absl::HashOf(identity_of(job)))});
    if (!is_new) {
      blocks_.back().pop_back();
      amend(slot->index) = job;
      return slot->index;
    }
  }
  return size_++;
}

void Ledger::set_texts(const JobTexts& texts, Job& job) {
  std::string_view rest = texts.id;
  job.number = rest.starts_with('0') ? std::nullopt : take_integer(rest);
  job.id_rest = tables_->intern(job.number ? rest : texts.id);
  job.cluster = tables_->intern(texts.cluster);
  job.user = tables_->intern(texts.user);
  job.group = tables_->intern(texts.group);
  job.account = tables_->intern(texts.account);
  job.queue = tables_->intern(texts.queue);
  job.name = tables_->intern(texts.name);
  job.hosts = tables_->intern(texts.hosts);
  job.other = tables_->intern(texts.other);
}

std::string_view Ledger::text(Name name) const { return tables_->names[static_cast<std::uint32_t>(name)]; }

std::size_t Ledger::name_count() const { return tables_->names.size(); }

std::string Ledger::id_of(const Job& job) const {
  return (job.number ? std::to_string(*job.number) : "").append(text(job.id_rest));
}

}  // namespace spent::jobs
