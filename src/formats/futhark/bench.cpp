#include <fmt/core.h>

#include <algorithm>

#include "base/scan.h"
#include "base/text.h"
#include "formats/futhark/futhark.h"
#include "formats/futhark/report_visitor.h"

namespace spent::formats::futhark {
namespace {

/// The levels of {PROGRAM: {"datasets": {DATASET: {FIELD: {"events": …}}}}}.
enum Level : std::uint8_t { kProgram, kSection, kDataset, kField, kReport };

/// The log's last "runtime: N" is the wall time of the run that was profiled.
std::optional<double> profiled_time(std::string_view log) {
  constexpr std::string_view kMark = "runtime: ";
  const std::size_t mark = log.rfind(kMark);
  if (mark == std::string_view::npos) return std::nullopt;
  log.remove_prefix(mark + kMark.size());
  return take_number(log);
}

class BenchVisitor final : public JsonVisitor {
 public:
  explicit BenchVisitor(Reading& reading) : reading_(reading) {}

  void begin_object(const JsonPath& path) override {
    if (is_dataset(path)) start_run(path);
  }

  void end_object(const JsonPath& path) override {
    if (in_report(path)) return report_->end_object(path);
    if (is_dataset(path)) finish_run();
    if (path.depth() == kSection) finish_program();
  }

  void begin_array(const JsonPath& path) override {
    if (in_report(path)) report_->begin_array(path);
  }

  void text(const JsonPath& path, std::string_view text) override {
    if (in_report(path)) return report_->text(path, text);
    if (report_ && path[kField] == "stderr") {
      run_->benchmark.log = to_utf8(text);
      run_->benchmark.profiled_time = profiled_time(text);
    } else if (is_dataset(path)) {
      start_run(path);
      run_->benchmark.failure = to_utf8(text);
      finish_run();
    } else if (path[kSection] == "metadata") {
      add_metadata(path[kDataset], text);
    }
  }

  void number(const JsonPath& path, double number) override {
    if (in_report(path)) return report_->number(path, number);
    if (report_ && path[kField] == "runtimes") run_->benchmark.run_times.push_back(number);
    if (report_ && path[kField] == "bytes") report_->add_peak(path.key(), number);
  }

  void finish(const JsonEnd& end) {
    const bool holds_costs = finished_runs_ > 0 || (report_ && !run_->timeline.nodes.empty());
    check_end(end, holds_costs, reading_.diagnostics);
    if (report_ && run_->timeline.nodes.empty()) {
      reading_.contents.runs->profiles.pop_back();  // Cut before it had any cost.
    } else if (report_) {
      finish_run();
    }
    if (finished_runs_ > 0) return;
    EventRecorder(reading_.contents.add_run()).finish();
    reading_.diagnostics.warn(
        0, "the file holds no dataset; futhark bench needs input in the program's test blocks");
  }

 private:
  static bool is_dataset(const JsonPath& path) {
    return path.depth() == kField && path[kSection] == "datasets";
  }
  bool in_report(const JsonPath& path) const {
    return report_ && path.depth() > kReport && path[kField] == "profiling";
  }

  void start_run(const JsonPath& path) {
    run_ = &reading_.contents.add_run(to_utf8(fmt::format("{}/{}", path[kProgram], path[kDataset])));
    // The file leaves out the entry point "main", which a user may well spell.
    if (!contains(path[kProgram], ":"))
      run_->other_name = to_utf8(fmt::format("{}:main/{}", path[kProgram], path[kDataset]));
    run_->info = {{"program", to_utf8(path[kProgram])}, {"dataset", to_utf8(path[kDataset])}};
    report_.emplace(*run_, reading_.diagnostics, kReport);
  }

  void finish_run() {
    report_->finish();
    report_.reset();
    ++finished_runs_;
  }

  /// The options are lists, which are joined as on a command line.
  void add_metadata(std::string_view key, std::string_view text) {
    if (!metadata_.empty() && metadata_.back().first == key) {
      metadata_.back().second.append(" ").append(text);
    } else {
      metadata_.emplace_back(key, text);
    }
  }

  /// The metadata may follow the datasets that it describes.
  void finish_program() {
    for (; described_runs_ < finished_runs_; ++described_runs_) {
      Value::Object& info = reading_.contents.runs->profiles[described_runs_].info;
      for (const auto& [key, text] : metadata_) info.emplace_back(to_utf8(key), to_utf8(text));
    }
    metadata_.clear();
  }

  Reading& reading_;
  profile::Profile* run_ = nullptr;
  std::optional<ReportVisitor> report_;  ///< While a dataset is open.
  std::vector<std::pair<std::string, std::string>> metadata_;
  std::size_t finished_runs_ = 0;
  std::size_t described_runs_ = 0;
};

}  // namespace

bool sniff_bench(std::string_view head) {
  head = trim(head);
  return head == "{}" || (head.starts_with('{') && contains(head, "\"datasets\""));
}

void read_bench(Reading& reading) {
  BenchVisitor visitor(reading);
  visitor.finish(read_json(reading.input, visitor, JsonDialect::shallow));
}

}  // namespace spent::formats::futhark
