#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/lines.h"
#include "base/text.h"
#include "formats/accounting/sacct.h"
#include "formats/accounting/sacct_rows.h"
#include "formats/accounting/shared_ledger.h"

namespace spent::formats::accounting {
namespace {

constexpr std::string_view kCompletionKeys[] = {"JobId",        "UserId",          "GroupId",
                                                "Name",         "JobState",        "Partition",
                                                "TimeLimit",    "StartTime",       "EndTime",
                                                "NodeList",     "NodeCnt",         "ProcCnt",
                                                "WorkDir",      "ReservationName", "Gres",
                                                "Tres",         "Account",         "QOS",
                                                "WcKey",        "Cluster",         "SubmitTime",
                                                "EligibleTime", "ArrayJobId",      "ArrayTaskId",
                                                "HetJobId",     "HetJobOffset",    "DerivedExitCode",
                                                "ExitCode"};

using Completion = std::map<std::string_view, std::string_view>;

/// Nothing is quoted, so a value runs to the next key. A name can hold anything, so it runs to the last
/// state.
Completion split_completion(std::string_view line) {
  Completion values;
  std::string_view* value = nullptr;
  const char* state = line.data() + std::min(line.rfind(" JobState="), line.size());
  bool in_name = false;
  for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
    const std::string_view key = word.substr(0, word.find('='));
    in_name = in_name && word.data() < state;
    if (!in_name && key.size() < word.size() && std::ranges::count(kCompletionKeys, key) > 0) {
      value = &(values[key] = word.substr(key.size() + 1));
      in_name = key == "Name";
    } else if (value != nullptr) {
      *value = {value->data(), word.data() + word.size()};
    }
  }
  for (auto& [key, text] : values) {
    if (key != "Name" && (text == "(null)" || text == "unknown")) text = {};
  }
  return values;
}

/// From `ann(1001)`.
std::string_view name_without_number(std::string_view text) {
  const std::string_view name = take_until(text, '(');
  return name.empty() ? take_until(text, ')') : name;
}

void put_in_words(Completion& record, RowInWords& row) {
  std::string id(record["JobId"]);
  if (!record["ArrayTaskId"].empty()) id = fmt::format("{}_{}", record["ArrayJobId"], record["ArrayTaskId"]);
  if (!record["HetJobOffset"].empty()) id = fmt::format("{}+{}", record["HetJobId"], record["HetJobOffset"]);
  row.set(Column::id, id);
  row.set(Column::user, name_without_number(record["UserId"]));
  row.set(Column::group, name_without_number(record["GroupId"]));
  // A run that was requeued is logged when the job is waiting again.
  row.set(Column::state, record["JobState"] == "PENDING" ? "REQUEUED" : record["JobState"]);
  row.set(Column::node_list, record["NodeList"].empty() ? "None assigned" : record["NodeList"]);
  constexpr std::pair<std::string_view, Column> kAsTheyAre[] = {
      {"Name", Column::name},
      {"Partition", Column::partition},
      {"TimeLimit", Column::limit_minutes},
      {"StartTime", Column::start},
      {"EndTime", Column::end},
      {"NodeCnt", Column::nodes},
      {"ProcCnt", Column::cpus},
      {"Tres", Column::req_tres},
      {"Gres", Column::req_gres},
      {"Account", Column::account},
      {"QOS", Column::qos},
      {"Cluster", Column::cluster},
      {"SubmitTime", Column::submit},
      {"EligibleTime", Column::eligible},
      {"DerivedExitCode", Column::derived_exit_code},
      {"ExitCode", Column::exit_code}};
  for (const auto& [key, column] : kAsTheyAre) row.set(column, record[key]);
  // Tres is the request. Its billing units are the job's only if that is what it was given.
  if (Tres(record["Tres"]).cpu == record["ProcCnt"]) row.set(Column::alloc_tres, record["Tres"]);
}

}  // namespace

bool sniff_jobcomp(std::string_view head) {
  const std::string_view line = take_line(head);
  return line.starts_with("JobId=") && contains(line, " UserId=") && contains(line, " JobState=") &&
         contains(line, " ProcCnt=");
}

void read_jobcomp(Reading& reading) {
  SacctRows rows(reading);
  RowInWords row;
  LineReader lines(reading.input);
  reading.diagnostics.warn(0,
                           "a jobcomp file has no Elapsed or TotalCPU, so time suspended is billed and use "
                           "is unknown; sacct has both");
  for (std::string_view line; lines.next(line);) {
    if (trim(line).empty()) continue;
    Completion record = split_completion(line);
    // The last line may be cut inside any value, and ExitCode comes last.
    if (!record.contains("JobId") || !record.contains(lines.unterminated() ? "ExitCode" : "ProcCnt")) {
      reject_line(reading, lines.number(), "expected a whole record from JobId= on, found " + excerpt(line));
      continue;
    }
    if (record["JobState"] == "RESIZING" && record["StartTime"] == record["EndTime"]) {
      reading.diagnostics.warn(lines.number(), fmt::format("job {} was resized, and its StartTime is that of "
                                                           "the change, so what it held before is not billed",
                                                           excerpt(record["JobId"])));
    }
    put_in_words(record, row);
    row.add_to(rows, reading, lines.number());
  }
}

}  // namespace spent::formats::accounting
