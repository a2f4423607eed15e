#pragma once

#include <fmt/core.h>

#include <map>
#include <string>

#include "base/json_reader.h"
#include "formats/recording/journal.h"
#include "formats/recording/manifest.h"
#include "support/profiles.h"

namespace spent::test {

/// One task of a recording whose every figure is chosen by the test. Times are in seconds.
class MadeUpTask {
 public:
  /// `run` and `task` are members of those JSON objects.
  MadeUpTask(double wall, const std::string& run = "", const std::string& task = "") {
    manifest_.run = *parse_json("{" + run + "}").object();
    manifest_.task = *parse_json("{" + task + "}").object();
    manifest_.run.insert(manifest_.run.end(), {{"wall_seconds", wall}, {"exit_status", 0}});
    manifest_.task.insert(manifest_.task.end(), {{"host", "node7"}, {"epoch", 0}, {"monotonic", 0}});
  }

  MadeUpTask& process(int id, std::string_view name) {
    journal_.process(0, id, 1, name);
    return *this;
  }
  /// The main thread keeps so much of a core busy, and waits for one for `queued` of the time.
  MadeUpTask& busy(int id, double from, double to, double cores = 1, double queued = 0, double resident = 0) {
    const double length = (to - from) * 1e6;
    journal_.use(id, {.from = from * 1e6, .to = to * 1e6, .cpu = cores * length, .resident = resident});
    journal_.use(id, id, {from * 1e6, to * 1e6, cores * length, queued * length});
    return *this;
  }
  /// Samples of 10 ms, so many on each line of sim.R in turn, between two times.
  MadeUpTask& rprof(int id, double from, double to, const std::vector<std::pair<int, int>>& lines) {
    std::string text = "line profiling: sample.interval=10000\n#File 1: sim.R\n";
    double samples = 0;
    for (const auto& [line, count] : lines) {
      for (int sample = 0; sample < count; ++sample) text += fmt::format("1#{0} \"f{0}\" \n", line);
      samples += count;
    }
    return stacks({.profiler = "r",
                   .process = id,
                   .time = from * 1e6,
                   .anchors = {{from * 1e6, 0}, {to * 1e6, samples}}},
                  text);
  }
  MadeUpTask& stacks(formats::recording::StackFile file, const std::string& text) {
    files_.emplace_back(std::move(file), text);
    return *this;
  }
  formats::recording::JournalWriter& journal() { return journal_; }

  /// As the first task of the recording in `scratch`, or under this name as a further one.
  void write(const Scratch& scratch, const std::string& name = "") {
    const std::string own = name.empty() ? "" : "tasks/" + name + "/";
    int number = 0;
    for (auto& [file, text] : files_) {
      file.path = fmt::format("{}stacks-{}", own, ++number);
      scratch.write(file.path, text);
      journal_.stacks(file);
    }
    manifest_.usage = own + "usage.tsv";
    scratch.write(manifest_.usage, journal_.take());
    write_manifest(scratch.path() / own, manifest_);
  }

 private:
  formats::recording::Manifest manifest_;
  formats::recording::JournalWriter journal_;
  std::vector<std::pair<formats::recording::StackFile, std::string>> files_;
};

using Seconds = std::map<std::string, double>;

/// The self cost of each row of `spent top`, to a millisecond.
inline Seconds seconds_by_row(const Scratch& recording, const std::string& options = "") {
  Seconds rows;
  const Value top = answer(fmt::format("top -n 0 {} {}", recording.path().native(), options));
  for (const Value& row : *top["rows"].array()) {
    const std::string name =
        row["name"].text() != nullptr ? *row["name"].text() : fmt::format("line {}", *row["line"].number());
    if (const double seconds = std::round(*row["self"].number() / 1e3) / 1e3; seconds != 0)
      rows[name] = seconds;
  }
  return rows;
}

}  // namespace spent::test
