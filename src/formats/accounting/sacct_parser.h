#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "formats/accounting/sacct_row.h"
#include "formats/accounting/sacct_times.h"
#include "formats/accounting/sacct_values.h"
#include "jobs/ledger.h"

namespace spent::formats::accounting {

/// Its texts are the row's.
struct ParsedJob {
  jobs::Job job;
  jobs::JobTexts texts;
  std::optional<jobs::Omission> omission;
  bool knows_wall = false;
  std::size_t request_at = 0;  ///< In SacctParser::requests.
  std::size_t request_size = 0;
};

struct ParsedStep {
  jobs::Step step;
  std::string_view job_id;
  jobs::StepTexts texts;
};

enum class ParsedKind : std::uint8_t { job, step, nothing, doubtful };

/// Makes jobs and steps of rows, each by itself, so that several parsers can work at once.
class SacctParser {
 public:
  /// A value that the bill can do without, and that could not be read.
  struct Doubt {
    Column kind;
    std::string text;
  };

  /// Only advice needs every job's request.
  SacctParser(InstantReader instants, bool wants_requests)
      : instants_(std::move(instants)), wants_requests_(wants_requests) {}

  /// Adds to `jobs` or `steps`. If it gives `doubtful`, `problem` says why the job cannot be billed.
  ParsedKind parse(const SacctRow& row);
  /// The same, but a row with any doubt, or that the row above it could make a step of, adds nothing.
  ParsedKind parse_plain(const SacctRow& row);
  ParsedKind parse_step(const SacctRow& row, std::string_view job_id, std::string_view step_id);
  void clear();

  std::vector<ParsedJob> jobs;
  std::vector<ParsedStep> steps;
  std::string requests;
  std::vector<Doubt> doubts;
  std::string problem;

 private:
  struct Timing {
    RowTimes times;
    jobs::OptionalNumber<std::uint32_t> wall_seconds;
    bool wall_is_inferred = false;
  };

  ParsedKind parse_job(const SacctRow& row);
  bool read_job(const SacctRow& row, ParsedJob& parsed);
  SlurmState read_state(const SacctRow& row);
  jobs::OptionalNumber<std::uint32_t> read_instant(const SacctRow& row, Column column);
  Timing read_timing(const SacctRow& row, bool is_step);
  void doubt(Column kind, std::string_view value, std::string_view consequence);
  bool refuse(std::string_view expected, std::string_view found);

  InstantReader instants_;
  bool wants_requests_;
};

}  // namespace spent::formats::accounting
