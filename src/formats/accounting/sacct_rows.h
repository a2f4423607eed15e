#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>

#include "formats/accounting/sacct_parser.h"
#include "formats/format.h"

namespace spent::formats::accounting {

/// Adds sacct's rows to the ledger, in their order.
class SacctRows {
 public:
  explicit SacctRows(Reading& reading, DateOrder order = DateOrder::unknown);

  /// Returns why the row cannot be billed, if so.
  std::string add(const SacctRow& row, std::uint64_t line);
  /// At each header. No run is twice in one dump.
  void start_dump() { twins_.clear(); }

  // For rows that are parsed on other threads.
  SacctParser new_parser() const;
  void name(ParsedJob& parsed, const SacctParser& parser);
  void add(ParsedJob& named);
  void add(ParsedStep& parsed);

 private:
  struct JobRow {
    std::string id;
    bool has_user = false;
    bool is_billed = false;
    jobs::OptionalNumber<std::uint32_t> wall_seconds;
  };

  Reading& reading_;
  jobs::Ledger& ledger_;
  DateOrder order_;
  SacctParser parser_;
  JobRow above_;  ///< The last job's row.
  std::map<std::tuple<std::string, std::uint32_t, jobs::Outcome>, std::uint8_t> twins_;  ///< For Job::twin.
  std::set<Column> doubted_;  ///< Each kind of doubt gets one warning.
};

/// For the formats that are put into sacct's words first. It keeps the texts of one row.
class RowInWords {
 public:
  /// An empty value is a column that the row does not have.
  void set(Column column, std::string_view value);
  /// Adds the row, or counts its line as unreadable, and starts another.
  void add_to(SacctRows& rows, Reading& reading, std::uint64_t line);

 private:
  SacctRow row_;
};

}  // namespace spent::formats::accounting
