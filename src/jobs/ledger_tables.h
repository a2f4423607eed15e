#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/hash/hash.h>

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/name_pool.h"
#include "base/string_pool.h"
#include "jobs/ledger.h"
#include "jobs/notices.h"

/// Private to ledger.cpp, which gathers the records, and ledger_finish.cpp, which joins them.
namespace spent::jobs {

/// The index of the first finished record with some id, and the hash of that id.
struct FirstRecord {
  std::uint32_t index;
  std::uint32_t hash;

  static FirstRecord of(const Job& job, std::size_t index) {
    return {static_cast<std::uint32_t>(index), static_cast<std::uint32_t>(absl::HashOf(id_key(job)))};
  }
};

struct SoughtId {
  IdKey id;
  std::uint32_t hash;
};

struct IdHash : StoredHash {
  using is_transparent = void;
};

struct SameId {
  using is_transparent = void;
  const Blocks<Job>* jobs;

  bool operator()(FirstRecord a, const SoughtId& b) const {
    return a.hash == b.hash && id_key((*jobs)[a.index]) == b.id;
  }

  bool operator()(FirstRecord a, FirstRecord b) const {
    return a.hash == b.hash && id_key((*jobs)[a.index]) == id_key((*jobs)[b.index]);
  }
};

/// What there is of an id beside its first finished record. Most have nothing.
struct FurtherRecords {
  std::vector<std::uint32_t> finished;  ///< Indices of jobs.
  std::vector<LeftOut> unfinished;
  std::vector<Job> phases;
  OptionalNumber<std::uint32_t> last_step;  ///< Of those that came before any finished record.
};

struct Ledger::Tables {
  struct KeptName {
    Name Job::*name;
    std::string_view JobTexts::*text;
  };
  static constexpr KeptName kNames[] = {
      {&Job::user, &JobTexts::user},       {&Job::group, &JobTexts::group},
      {&Job::account, &JobTexts::account}, {&Job::queue, &JobTexts::queue},
      {&Job::name, &JobTexts::name},       {&Job::hosts, &JobTexts::hosts},
      {&Job::other, &JobTexts::other},     {&Job::request, &JobTexts::request},
      {&Job::rule, &JobTexts::rule},       {&Job::qos, &JobTexts::qos}};
  static constexpr int kCacheBits = 13;

  Tables(Blocks<Job>& all, bool details_notices)
      : jobs(all), firsts(0, IdHash{}, SameId{&all}), notices(details_notices) {}

  /// The index of the first finished record with this job's id.
  OptionalNumber<std::uint32_t> find_first(const Job& job) const {
    if (const auto found = find_rising(job)) return found;
    const auto found = firsts.find(SoughtId{id_key(job), FirstRecord::of(job, 0).hash});
    return found == firsts.end() ? OptionalNumber<std::uint32_t>() : found->index;
  }

  /// The same for the last record of the list, which becomes the first if there is none.
  std::uint32_t first_of_last() {
    const auto index = static_cast<std::uint32_t>(jobs.size() - 1);
    const Job& job = jobs[index];
    const bool is_rising = rises(job);
    if (job.number) highest = std::max(highest, id_key(job));
    if (is_rising) return rising.emplace_back(index);
    const auto found = find_rising(job);
    return found ? *found : firsts.insert(FirstRecord::of(job, index)).first->index;
  }

  /// sacct lists jobs in order, so most ids are sure to be new, and need no place in the set.
  bool rises(const Job& job) const {
    return job.scheduler == Scheduler::slurm && job.number && id_key(job) > highest;
  }

  OptionalNumber<std::uint32_t> find_rising(const Job& job) const {
    const auto found = std::ranges::lower_bound(rising, id_key(job), {},
                                                [&](std::uint32_t index) { return id_key(jobs[index]); });
    return found != rising.end() && id_key(jobs[*found]) == id_key(job) ? OptionalNumber(*found)
                                                                        : std::nullopt;
  }

  Blocks<Job>& jobs;
  NamePool names{kCacheBits};
  std::vector<KeptName> kept;
  bool names_steps = true;
  // Of any run, so that a pass over them all can be saved.
  bool has_gpus = false;
  bool has_energy = false;
  std::uint32_t last_first = 0;  ///< The first finished record of the id that was last added.
  IdKey highest;
  std::vector<std::uint32_t> rising;  ///< The first records that had a higher id than any before.
  absl::flat_hash_set<FirstRecord, IdHash, SameId> firsts;  ///< The others.
  absl::flat_hash_map<IdKey, FurtherRecords> further;
  Notices notices;
};

}  // namespace spent::jobs
