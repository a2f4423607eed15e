#include <fmt/core.h>

#include <map>

#include "base/json_reader.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/accounting/sacct.h"
#include "formats/accounting/sacct_rows.h"
#include "formats/accounting/shared_ledger.h"

namespace spent::formats::accounting {
namespace {

/// The values of a job or a step, by paths such as `time/start`. Of a list of states, the last counts.
class Leaves {
 public:
  void set(std::string path, std::string value) { values_[std::move(path)] = std::move(value); }
  void append(const std::string& path, std::string_view item) {
    std::string& list = values_[path];
    list.append(list.empty() ? "" : ",").append(item);
  }

  /// Empty if it is not set. From 23.02 on, a number may be `{set, infinite, number}`.
  std::string operator[](const std::string& path) const {
    if (find(path + "/set") == "false" || find(path + "/infinite") == "true") return {};
    const std::string_view plain = find(path);
    return std::string(plain.empty() ? find(path + "/number") : plain);
  }
  /// Where 0 stands for nothing.
  std::string above_zero(const std::string& path) const {
    const std::string value = (*this)[path];
    return value == "0" || value.starts_with('-') ? "" : value;
  }

 private:
  std::string_view find(const std::string& path) const {
    const auto found = values_.find(path);
    return found == values_.end() ? std::string_view() : found->second;
  }

  std::map<std::string, std::string> values_;
};

std::string json_job_id(const Leaves& job) {
  if (const std::string array = job.above_zero("array/job_id"); !array.empty()) {
    if (const std::string waiting = job["array/task"]; !waiting.empty() && job["array/task_id"].empty())
      return fmt::format("{}_[{}]", array, waiting);
    return fmt::format("{}_{}", array, job["array/task_id"]);
  }
  const std::string leader = job.above_zero("het/job_id");
  return leader.empty() ? job["job_id"] : fmt::format("{}+{}", leader, job["het/job_offset"]);
}

/// `batch` or `0` up to 22.05, an object in 23.02, and `26.batch` since.
std::string json_step_id(const Leaves& step) {
  std::string id = step["step/id"] + step["step/id/step_id"];
  id.erase(0, id.find('.') + 1);
  const std::string part = step["step/het/component"];
  return part.empty() || contains(id, "+") ? id : id + "+" + part;
}

/// 22.05 gives 0 for every exit code, so that says nothing of a failure.
std::string json_exit(const Leaves& record, const std::string& key, bool has_failed) {
  const std::string code = record.above_zero(key + "/return_code");
  const std::string signal =
      record.above_zero(key + "/signal/signal_id") + record.above_zero(key + "/signal/id");
  if (code.empty() && signal.empty() && has_failed) return {};
  return fmt::format("{}:{}", code.empty() ? "0" : code, signal.empty() ? "0" : signal);
}

/// As `MM:SS.mmm`, with no cap on the seconds.
std::string clock_of(double seconds) { return fmt::format("00:{:.3f}", seconds); }

void put_shared(const Leaves& record, const std::string& state, RowInWords& row) {
  row.set(Column::state, state);
  row.set(Column::exit_code, json_exit(record, "exit_code", state == "FAILED"));
  row.set(Column::elapsed, record["time/elapsed"]);
  for (const auto& [column, path] :
       {std::pair(Column::start, "time/start"), std::pair(Column::end, "time/end")})
    row.set(column, record.above_zero(path).empty() ? "Unknown" : record[path]);
  row.set(Column::total_cpu, clock_of(parse_number(record["time/total/seconds"]).value_or(0) +
                                      parse_number(record["time/total/microseconds"]).value_or(0) / 1e6));
  row.set(Column::alloc_tres, record["tres/allocated"]);
}

class SacctJsonReader : public JsonVisitor {
 public:
  explicit SacctJsonReader(Reading& reading) : reading_(reading), rows_(reading) {}

  void begin_object(const JsonPath& path) override {
    if (in_step(path) && path.depth() == kStepDepth) steps_.emplace_back();
  }
  void end_object(const JsonPath& path) override {
    if (path[0] != "jobs" || path.depth() < kJobDepth) return;
    if (path.depth() == kJobDepth) return add_job();
    if (is_tres_item(path, path.depth())) add_tres_item(path);
  }
  void text(const JsonPath& path, std::string_view text) override {
    if (path[0] == "errors" && (path.key() == "description" || path.key() == "error") && !text.empty())
      reading_.diagnostics.damage(0, "sacct reported an error: " + excerpt(text));
    if (path[0] != "jobs" || path.depth() <= kJobDepth) return;
    if (is_tres_item(path, path.depth() - 1)) return item_.set(std::string(path.key()), std::string(text));
    record_at(path).set(path_within(path), std::string(text));
  }
  void number(const JsonPath& path, double number) override { text(path, format_exact(number)); }
  void flag(const JsonPath& path, bool flag) override { text(path, flag ? "true" : "false"); }

 private:
  static constexpr std::size_t kJobDepth = 2;
  static constexpr std::size_t kStepDepth = 4;

  static bool in_step(const JsonPath& path) { return path[0] == "jobs" && path[kJobDepth] == "steps"; }
  static std::size_t depth_of_record(const JsonPath& path) { return in_step(path) ? kStepDepth : kJobDepth; }
  static bool is_tres_item(const JsonPath& path, std::size_t depth) {
    return path[depth_of_record(path)] == "tres" && path[depth - 1].empty();
  }
  static std::string path_within(const JsonPath& path) {
    std::string joined;
    for (std::size_t level = depth_of_record(path); level < path.depth(); ++level) {
      if (!path[level].empty()) joined.append(joined.empty() ? "" : "/").append(path[level]);
    }
    return joined;
  }
  Leaves& record_at(const JsonPath& path) { return in_step(path) && !steps_.empty() ? steps_.back() : job_; }

  /// A step's `requested` is what it used, with CPU time in milliseconds.
  void add_tres_item(const JsonPath& path) {
    const Leaves item = std::exchange(item_, {});
    const std::optional<double> count = parse_number(item["count"]);
    if (!count || *count < 0) return;
    const std::string list = path_within(path);
    const std::string key = item["name"].empty() ? item["type"] : item["type"] + "/" + item["name"];
    const bool is_time = key == "cpu" && list.starts_with("tres/requested/");
    record_at(path).append(list, key + "=" + (is_time ? clock_of(*count / 1000) : item["count"]));
  }

  void add_job() {
    const Leaves job = std::exchange(job_, {});
    const std::string id = json_job_id(job);
    row_.set(Column::id, id);
    put_shared(job, job["state/current"], row_);
    constexpr std::pair<Column, const char*> kTexts[] = {{Column::cluster, "cluster"},
                                                         {Column::user, "user"},
                                                         {Column::group, "group"},
                                                         {Column::account, "account"},
                                                         {Column::partition, "partition"},
                                                         {Column::qos, "qos"},
                                                         {Column::name, "name"},
                                                         {Column::node_list, "nodes"},
                                                         {Column::req_tres, "tres/requested"},
                                                         {Column::submit_line, "submit_line"},
                                                         {Column::comment, "comment/job"},
                                                         {Column::admin_comment, "comment/administrator"}};
    for (const auto& [column, path] : kTexts) row_.set(column, job[path]);
    row_.set(Column::submit, job.above_zero("time/submission"));
    row_.set(Column::eligible, job.above_zero("time/eligible"));
    row_.set(Column::limit_minutes, job.above_zero("time/limit"));
    row_.set(Column::derived_exit_code, json_exit(job, "derived_exit_code", false));
    row_.add_to(rows_, reading_, 0);
    for (const Leaves& step : std::exchange(steps_, {})) {
      if (id.empty()) break;
      row_.set(Column::id, id + "." + json_step_id(step));
      put_shared(step, step["state"], row_);
      row_.set(Column::cluster, job["cluster"]);
      row_.set(Column::name, step["step/name"]);
      row_.set(Column::node_list, step["nodes/range"]);
      row_.set(Column::tasks, step["tasks/count"]);
      row_.set(Column::usage_tres, step["tres/requested/total"]);
      row_.set(Column::max_usage_tres, step["tres/requested/max"]);
      row_.add_to(rows_, reading_, 0);
    }
  }

  Reading& reading_;
  SacctRows rows_;
  RowInWords row_;
  Leaves job_;
  std::vector<Leaves> steps_;
  Leaves item_;  ///< Of a TRES list.
};

}  // namespace

bool sniff_sacct_json(std::string_view head) {
  if (!has_json_key(head, "jobs")) return false;
  return (has_json_key(head, "allocation_nodes") && has_json_key(head, "association")) ||
         contains(head, "Slurm OpenAPI DB") || contains(head, "slurmdbd");
}

void read_sacct_json(Reading& reading) {
  SacctJsonReader reader(reading);
  const JsonEnd end = read_json(reading.input, reader, JsonDialect::shallow);
  if (end.status == JsonEnd::Status::complete) return;
  const bool is_cut = end.status == JsonEnd::Status::truncated;
  reject_line(reading, end.line,
              fmt::format("the JSON is {}, so only the jobs before this point are read: {}",
                          is_cut ? "truncated" : "not valid", end.problem));
}

}  // namespace spent::formats::accounting
