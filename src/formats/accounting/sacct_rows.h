#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>

#include "base/diagnostics.h"
#include "formats/accounting/sacct_layout.h"
#include "formats/accounting/sacct_times.h"
#include "formats/accounting/sacct_values.h"
#include "jobs/ledger.h"

namespace spent::formats::accounting {

/// Adds sacct's rows to a ledger.
class SacctRows {
 public:
  SacctRows(jobs::Ledger& ledger, Diagnostics& diagnostics, DateOrder order)
      : ledger_(ledger), diagnostics_(diagnostics), order_(order) {}

  /// Takes the row that `row` last split. Returns why it cannot be billed, if so.
  std::string add(const SacctLayout& row, std::uint64_t line);
  /// At each header. No run is twice in one dump.
  void start_dump() { twins_.clear(); }

 private:
  struct Timing {
    RowTimes times;
    jobs::OptionalNumber<std::uint32_t> wall_seconds;
    bool wall_is_inferred = false;
  };
  struct JobRow {
    std::string id;
    bool has_user = false;
    jobs::OptionalNumber<std::uint32_t> wall_seconds;
  };

  std::string add_job(const SacctLayout& row);
  void add_step(const SacctLayout& row, std::string_view job_id, std::string_view step_id);
  SlurmState read_state(const SacctLayout& row);
  Timing read_timing(const SacctLayout& row, bool is_step);
  void name(const SacctLayout& row, jobs::Job& job);
  /// For a value that the bill can do without. It warns once for each `kind`.
  void pass_over(Column kind, std::string_view value, std::string_view consequence);

  jobs::Ledger& ledger_;
  Diagnostics& diagnostics_;
  DateOrder order_;
  std::uint64_t line_ = 0;
  JobRow above_;  ///< The last job's row.
  std::map<std::tuple<std::string, std::uint32_t, jobs::Outcome>, std::uint8_t> twins_;  ///< For Job::twin.
  std::set<Column> passed_over_;
  std::string request_;  ///< Of the row in hand.
};

}  // namespace spent::formats::accounting
