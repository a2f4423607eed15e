#include "formats/accounting/pbs_log.h"

#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "base/chunks.h"
#include "base/json_reader.h"
#include "base/lines.h"
#include "base/string_pool.h"
#include "base/text.h"
#include "formats/accounting/job_id.h"
#include "formats/accounting/request_text.h"
#include "formats/accounting/run.h"
#include "formats/accounting/shared_ledger.h"
#include "formats/accounting/syslog.h"

namespace spent::formats::accounting {
namespace {

/// The message of a line of rsyslog's JSON; nothing if it is no such line.
std::optional<std::string> json_message(std::string_view line) {
  if (!line.starts_with('{') || !contains(line, "\"msg\"")) return std::nullopt;
  const Value object = parse_json(line);
  const std::string* message = object["msg"].text();
  return message != nullptr ? std::optional(*message) : std::nullopt;
}

/// A syslog file holds the messages of other programs too, and they are not damage.
bool is_foreign_message(std::string_view line) {
  const auto syslog = parse_syslog(line);
  return syslog && !syslog->message.starts_with("torque:") && !contains(line, "Resource_List.");
}

/// What `tail -c` or a rotation leaves of a record, as opposed to a prompt or a banner.
bool is_record_tail(std::string_view line) {
  const std::string_view word = take_last_word(line);
  return word.starts_with("Resource_List.") || word.starts_with("resources_used.") ||
         word.starts_with("run_count=");
}

/// What a record needs to be billed and does not have; empty if nothing.
std::string_view missing_from(const RunFields& fields, const jobs::Job& job) {
  if (!is_present(fields.user)) return "user";
  if (!job.start && fields.start != "0") return "start time";
  if (!job.end && !parse_integer<std::int64_t>(fields.end)) return "end time";
  return is_present(fields.exit_status) ? std::string_view() : "Exit_status";
}

/// A server that died in the middle of a line carries on from there.
bool holds_another_record(std::string_view text) {
  for (; !text.empty(); text.remove_prefix(1)) {
    if (parse_record(text)) return true;
  }
  return false;
}

bool is_array_parent(const Record& record) { return contains(record.id, "[]"); }

/// Found without reading the other fields.
std::string_view start_in(const Record& record) {
  constexpr std::string_view kKey = " start";
  const std::string_view text = record.text;
  for (std::size_t at = find_byte(text, kKey.size(), '='); at < text.size();
       at = find_byte(text, at + 1, '=')) {
    if (is_word({text.data() + at - kKey.size(), kKey.size()}, kKey))
      return text.substr(at + 1, find_byte(text, at, ' ') - at - 1);
  }
  return {};
}

class LogWorker : public ChunkWorker {
 public:
  LogWorker(Reading& reading, Dialect dialect) : reading_(reading), dialect_(dialect) {}

  // Flattened, so that records and fields stay in registers from step to step.
  [[gnu::flatten]] void parse(std::string_view text) override {
    runs_.clear();
    problems_.clear();
    made_.clear();
    messages_.clear();
    notices_.clear();
    bare_notices_.clear();
    ended_.clear();
    unterminated_ = !text.empty() && !text.ends_with('\n');
    for (lines_ = 0; !text.empty(); ++lines_) {
      const std::string_view line = take_line(text);
      may_be_cut_ = unterminated_ && text.empty();
      parse_line(line);
    }
    for (const Record& notice : notices_) parse_notice(notice);
  }

  void merge(std::uint64_t first_line) override {
    jobs::Ledger& ledger = ledger_of(reading_);
    const std::string_view made = made_;
    for (Run& run : runs_) {
      ledger.name(run.job, {.id = run.id,
                            .user = run.user,
                            .group = run.group,
                            .account = run.account,
                            .queue = run.queue,
                            .name = run.name,
                            .hosts = made.substr(run.hosts_at, run.request_at - run.hosts_at),
                            .other = made.substr(run.other_at, run.hosts_at - run.other_at),
                            .request = made.substr(run.request_at, run.made_end - run.request_at)});
    }
    for (const Run& run : runs_) {
      if (run.is_phase) {
        ledger.add_phase(run.job);
      } else if (run.omission) {
        ledger.add(jobs::LeftOut{run.job, *run.omission});
      } else {
        ledger.add(run.job);
      }
    }
    ledger.add_notices(bare_notices_);
    for (Problem& problem : problems_)
      reject_line(reading_, first_line + problem.line, std::move(problem.text));
    if (unterminated_ && (problems_.empty() || problems_.back().line + 1 < lines_)) {
      warn_of_missing_newline(reading_, first_line + lines_ - 1);
    }
  }

  std::size_t line_ends(std::string_view /*text*/) const override { return lines_ - (unterminated_ ? 1 : 0); }

 private:
  struct Run {
    jobs::Job job;
    std::string_view id, user, group, account, queue, name;
    std::size_t other_at, hosts_at, request_at, made_end;  ///< In made_, which moves as it grows.
    std::optional<jobs::Omission> omission;
    bool is_phase;
  };
  struct Problem {
    std::uint64_t line;
    std::string text;
  };

  void parse_line(std::string_view line) {
    if (const auto record = parse_record(line)) return parse_run(*record);
    parse_wrapped_line(line);
  }

  void parse_wrapped_line(std::string_view line) {
    if (auto message = json_message(line)) {
      const auto record = find_record(messages_.emplace_back(std::move(*message)));
      if (record) parse_run(*record);
    } else if (const auto record = find_record(line)) {
      parse_run(*record);
    } else if (!trim(line).empty() && !is_foreign_message(line)) {
      reject("expected a record such as `MM/DD/YYYY HH:MM:SS;E;id;…`, found " + excerpt(line));
    }
  }

  void parse_run(const Record& record) {
    const auto is_one_of = [&](std::string_view types) { return std::ranges::count(types, record.type) > 0; };
    if (is_one_of("QSDAM")) return notices_.push_back(record);
    if (!is_one_of("ERue")) return;
    const std::size_t other_at = made_.size();
    const RunFields fields = field_reader_.read(record.text, made_);
    // Only PBS says in an R what the interrupted run used.
    if (record.type == 'R' && !is_present(fields.start)) return;
    const std::size_t hosts_at = made_.size();
    jobs::Job job = run_reader_.read(fields, fields.dialect.value_or(dialect_), record.type, made_);
    if (may_be_cut_) doubt_last_value(fields, record.text, job);
    const bool is_phase = is_one_of("ue");
    if (const std::string_view missing = is_phase ? "" : missing_from(fields, job); !missing.empty()) {
      return reject(fmt::format("the {} record of job {} has no {}; it may be truncated", record.type,
                                excerpt(record.id), missing));
    }
    if (fields.repeats_a_key && holds_another_record(record.text))
      return reject("two records run together; the first is truncated");
    if (is_array_parent(record)) return;
    if (!is_phase) ended_[record.id] = fields.start;
    const std::size_t request_at = made_.size();
    append_request(fields, made_);
    const auto omission = job.start ? std::nullopt : std::optional(jobs::Omission::never_started);
    runs_.emplace_back(job, record.id, fields.user, fields.group, fields.account, fields.queue,
                       fields.jobname, other_at, hosts_at, request_at, made_.size(), omission, is_phase);
  }

  /// A notice matters only if the logs lack the job's end. Where that is in the same chunk it is not even
  /// read.
  void parse_notice(const Record& record) {
    if (const auto end = ended_.find(record.id);
        end != ended_.end() && (record.type != 'S' || start_in(record) == end->second))
      return;
    if (!parse_job_id(record.id) || is_array_parent(record)) return;
    const std::size_t kept = made_.size();
    using enum jobs::Omission;
    const jobs::Omission omission = record.type == 'S'   ? running
                                    : record.type == 'Q' ? pending
                                                         : never_started;
    if (reading_.options.needs.only_counts)
      return bare_notices_.push_back(
          {record.id, instant_of(record.type == 'S' ? start_in(record) : ""), omission});
    const RunFields fields = field_reader_.read(record.text, made_);
    jobs::Job job = run_reader_.read(fields, fields.dialect.value_or(dialect_), record.type, made_);
    made_.resize(kept);
    if (record.type != 'S') job.start = std::nullopt;

    runs_.emplace_back(job, record.id, fields.user, fields.group, fields.account, fields.queue,
                       fields.jobname, kept, kept, kept, kept, omission, false);
  }

  void reject(std::string problem) { problems_.push_back({lines_, std::move(problem)}); }

  Reading& reading_;
  Dialect dialect_;
  RunFieldReader field_reader_;
  RunReader run_reader_;
  std::vector<Run> runs_;
  std::vector<Record> notices_;  ///< That a job was queued, started, deleted, aborted or moved.
  absl::flat_hash_map<std::string_view, std::string_view, TextHash>
      ended_;                                   ///< The start of each run, by its id.
  std::vector<jobs::BareNotice> bare_notices_;  ///< In place of runs, where the jobs are only counted.
  std::vector<Problem> problems_;
  std::string made_;                  ///< The texts that are not in the chunk as they stand.
  std::deque<std::string> messages_;  ///< Unescaped from JSON.
  std::uint64_t lines_ = 0;
  bool unterminated_ = false;
  bool may_be_cut_ = false;  ///< The line in hand.
};

}  // namespace

std::optional<Dialect> sniff_pbs_log(std::string_view head) {
  bool has_record = false;
  for (bool first = true; !head.empty(); first = false) {
    const std::string_view line = take_line(head);
    const auto message = json_message(line);
    const auto record = find_record(message ? *message : line);
    if (first && !record && !message && !parse_syslog(line) && !is_record_tail(line)) return std::nullopt;
    if (!record) continue;
    if (const auto dialect = dialect_of(*record)) return dialect;
    has_record = true;
  }
  return has_record ? std::optional(Dialect::torque) : std::nullopt;
}

void read_pbs_log(Reading& reading, Dialect dialect) {
  ledger_of(reading);
  map_chunks(reading.input, {.threads = reading.options.threads},
             [&] { return std::make_unique<LogWorker>(reading, dialect); });
}

}  // namespace spent::formats::accounting
