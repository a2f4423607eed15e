#pragma once

#include <fmt/format.h>

#include <string>

#include "base/text.h"
#include "support/support.h"

namespace spent::test {

/// 2026-03-01T00:00:00Z.
constexpr std::int64_t kMarchFirst = 1772323200;
constexpr std::int64_t kHour = 3600;
constexpr std::int64_t kDay = 24 * kHour;

constexpr std::string_view kDumpHeader =
    "JobID|Cluster|User|Account|Partition|Comment|State|Start|End|ElapsedRaw|TimelimitRaw|NNodes|AllocCPUS|"
    "NTasks|TotalCPU|AllocTRES|TRESUsageInTot|ConsumedEnergyRaw|AdminComment|Submit|NodeList|JobName\n";

/// A job and its script's step. By default it keeps its one core busy for an hour, and uses half its memory.
struct Row {
  std::string id = "1";
  std::string user = "ann";
  std::string account = "lab";
  std::string queue = "batch";
  std::string name = "sim";
  std::string state = "COMPLETED";
  std::int64_t start = kMarchFirst;
  std::int64_t seconds = kHour;
  std::int64_t wait = 0;
  int cores = 1;
  double busy_cores = 1;
  int gibibytes = 4;
  double used_gibibytes = 2;
  int billing = 0;  ///< 0: its cores.
  std::string gpus, gpu_use, joules, comment, admin_comment;
  std::string hosts = "n1";

  std::string text() const {
    const std::string times =
        fmt::format("{}|{}|{}|{}", state, start,
                    state == "RUNNING" ? "Unknown" : std::to_string(start + seconds), seconds);
    const std::string cpu = fmt::format("00:{:.3f}", busy_cores * static_cast<double>(seconds));
    const std::string held = fmt::format("cpu={},{}mem={}G", cores, gpus, gibibytes);
    return fmt::format("{}|wren|{}|{}|{}|{}|{}|600|1|{}||{}|billing={},{}||{}|{}|{}|{}|{}\n", id, user,
                       account, queue, comment, times, cores, cpu, billing > 0 ? billing : cores, held,
                       joules, admin_comment, start - wait, hosts, name) +
           fmt::format("{}.batch|wren||{}|||{}||1|{}|1|{}|{}|{}mem={:.0f}M|||{}|{}|batch\n", id, account,
                       times, cores, cpu, held, gpu_use, used_gibibytes * 1024, start, hosts);
  }
};

inline std::string dump_of(const std::vector<Row>& rows) {
  std::string text(kDumpHeader);
  for (const Row& row : rows) text += row.text();
  return text;
}

/// The row on each of `count` days, with ids from `first`.
inline std::vector<Row> daily(Row row, int count, int first = 1) {
  std::vector<Row> rows;
  for (int run = 0; run < count; ++run, row.start += kDay) {
    row.id = std::to_string(first + run);
    rows.push_back(row);
  }
  return rows;
}

inline std::vector<Row> operator+(std::vector<Row> rows, const std::vector<Row>& more) {
  rows.insert(rows.end(), more.begin(), more.end());
  return rows;
}

inline double number(const Value& value) {
  EXPECT_NE(value.number(), nullptr);
  return value.number() != nullptr ? *value.number() : -1;
}

class WithDump : public testing::Test {
 protected:
  /// The words for a dump of these rows and, if there is one, a site file.
  std::string files(const std::vector<Row>& rows, const std::string& site = "") const {
    return scratch.write("jobs.sacct", dump_of(rows)) + " --site " + scratch.write("site.yaml", site) + " ";
  }
  Value jobs(const std::vector<Row>& rows, const std::string& options = "",
             const std::string& site = "") const {
    return answer("jobs " + files(rows, site) + options);
  }

  Scratch scratch;
};

}  // namespace spent::test
