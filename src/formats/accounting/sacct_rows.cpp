#include "formats/accounting/sacct_rows.h"

#include "formats/accounting/shared_ledger.h"

namespace spent::formats::accounting {

SacctRows::SacctRows(Reading& reading, DateOrder order)
    : reading_(reading), ledger_(ledger_of(reading)), order_(order), parser_(new_parser()) {
  ledger_.keep(&jobs::Job::queue);  // Each has its own weights of billing units.
}

SacctParser SacctRows::new_parser() const {
  return {{ledger_.calendar(), order_}, !reading_.options.needs.only_names};
}

std::string SacctRows::add(const SacctRow& row, std::uint64_t line) {
  parser_.clear();
  // A spreadsheet writes the step 12.0 as 12; but only jobs have a user.
  const bool is_step = above_.has_user && row[Column::user].empty() && row[Column::id] == above_.id;
  const ParsedKind kind = is_step ? parser_.parse_step(row, above_.id, "0") : parser_.parse(row);
  for (SacctParser::Doubt& doubt : parser_.doubts) {
    if (doubted_.insert(doubt.kind).second) reading_.diagnostics.warn(line, std::move(doubt.text));
  }
  if (kind == ParsedKind::doubtful) {
    above_ = {std::string(row[Column::id]), !row[Column::user].empty()};
    return parser_.problem;
  }
  if (kind == ParsedKind::step) add(parser_.steps.back());
  if (kind == ParsedKind::job) {
    name(parser_.jobs.back(), parser_);
    add(parser_.jobs.back());
  }
  return {};
}

void SacctRows::name(ParsedJob& parsed, const SacctParser& parser) {
  parsed.texts.request = std::string_view(parser.requests).substr(parsed.request_at, parsed.request_size);
  ledger_.name(parsed.job, parsed.texts);
}

void SacctRows::add(ParsedJob& named) {
  jobs::Job& job = named.job;
  above_.id = named.texts.id;
  above_.has_user = !named.texts.user.empty();
  above_.is_billed = !named.omission;
  above_.wall_seconds = named.knows_wall ? jobs::OptionalNumber(job.wall_seconds) : std::nullopt;
  if (named.omission) return ledger_.add(jobs::LeftOut{job, *named.omission});
  if (!job.start && !job.submit && jobs::is_interruption(job.outcome))
    job.twin = twins_[{above_.id, job.wall_seconds, job.outcome}]++;
  ledger_.add(job);
}

void SacctRows::add(ParsedStep& parsed) {
  const bool follows_its_job = parsed.job_id == above_.id;
  if (follows_its_job) parsed.step.run_seconds = above_.wall_seconds;
  follows_its_job&& above_.is_billed ? ledger_.add_step_of_last(parsed.step, parsed.texts)
                                     : ledger_.add_step(parsed.job_id, parsed.step, parsed.texts);
}

void RowInWords::set(Column column, std::string_view value) {
  if (!value.empty()) row_.place(column, row_.add_field(value));
}

void RowInWords::add_to(SacctRows& rows, Reading& reading, std::uint64_t line) {
  const bool has_id = row_.has(Column::id) && is_digit(row_[Column::id].front());
  if (std::string problem = has_id ? rows.add(row_, line) : "a record has no job id"; !problem.empty())
    reject_line(reading, line, std::move(problem));
  row_ = {};
}

}  // namespace spent::formats::accounting
