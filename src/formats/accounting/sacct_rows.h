#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <string>

#include "formats/accounting/sacct_layout.h"
#include "formats/accounting/sacct_times.h"
#include "jobs/ledger.h"

namespace spent::formats::accounting {

/// Adds sacct's rows to a ledger, folding each step into its job.
class SacctRows {
 public:
  SacctRows(jobs::Ledger& ledger, DateOrder order) : ledger_(ledger), order_(order) {}

  /// Takes the row that `row` last split. Returns what is wrong with it, if anything.
  std::string add(const SacctLayout& row);

 private:
  /// The latest job row with some id, to which its steps belong.
  struct Owner {
    jobs::OptionalNumber<std::uint32_t> index;  ///< Unknown if that row was not billed.
    /// A TotalCPU of zero is a measurement only if there are steps: `sacct -X` always shows zero.
    bool zero_cpu = false;
    bool has_user = false;
  };

  std::string add_job(const SacctLayout& row, Owner& owner);
  std::string read_times(const SacctLayout& row, jobs::Job& job) const;
  void add_step(const SacctLayout& row, const Owner& owner);

  jobs::Ledger& ledger_;
  DateOrder order_;
  absl::flat_hash_map<std::size_t, Owner> owners_;  ///< By the hash of the id.
};

}  // namespace spent::formats::accounting
