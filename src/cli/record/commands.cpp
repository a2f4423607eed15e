#include <absl/strings/str_join.h>
#include <absl/time/time.h>
#include <fmt/core.h>

#include <filesystem>

#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"
#include "cli/profile/profile_options.h"
#include "formats/load.h"
#include "record/programs.h"
#include "record/recorder.h"

namespace spent::cli {
namespace {

/// In microseconds. A bare number is in seconds, as for Rprof.
double parse_interval(const std::string& text) {
  absl::Duration interval;
  if (const std::optional<double> seconds = parse_number(text)) {
    interval = absl::Seconds(*seconds);
  } else if (!absl::ParseDuration(text, &interval)) {
    interval = absl::ZeroDuration();
  }
  if (interval < absl::Microseconds(100) || interval > absl::Seconds(1))
    throw UsageError("--interval takes a time from 0.1ms to 1s, such as 5ms, not " + excerpt(text));
  return absl::ToDoubleMicroseconds(interval);
}

class RecordCommand final : public Command {
 public:
  Description describe() const override {
    return {"record",
            "Run a command, and keep the usage and the stacks of all its processes with their sources",
            {"spent record -o before -- Rscript model.R", "spent record -- bash job.sh",
             "srun spent record -o run -- python3 train.py", "spent record --heap -- ./Main input.txt"}};
  }

  void declare(Options& options) override {
    options.insert(
        options.end(),
        {{"command", &order_.command, "COMMAND", "The command and its arguments, after --"},
         {"-o,--output", &order_.folder, "DIR",
          "The folder: a new one, or that of the job's other tasks (default: spent-DATE-TIME)"},
         {"--profiler", &order_.profiler, "NAME",
          "Use only this profiler (default: for each process, its language's)", record::profiler_names()},
         {"--interval", &interval_, "TIME",
          "The time between samples, such as 5ms (default: longer as the job grows)"},
         {"--cores", &cores_, "N",
          "The cores that the run holds (default: the job's, or the most kept busy)"},
         {"--heap", &order_.heap, "", "Add a heap profile of a Haskell program"},
         {"--source", &order_.source_folders, "DIR", "A further folder to copy source files from"}});
  }

  int run() override {
    if (!interval_.empty()) order_.interval = parse_interval(interval_);
    if (cores_ == 0U) throw UsageError("--cores takes a number from 1");
    order_.cores = cores_;
    if (const std::string& program = order_.command.front(); !record::find_program(program)) {
      std::error_code ignored;
      const bool exists = std::filesystem::exists(program, ignored);
      print_error(
          visible(program) +
          (exists ? ": it is no program on the PATH, nor the path of an executable file" + advice_for(program)
                  : ": command not found"));
      return exists && program.find('/') != std::string::npos ? record::kCannotRunStatus
                                                              : record::kNotFoundStatus;
    }
    return end_like(make_recording());
  }

 private:
  static std::string advice_for(const std::string& file) {
    return record::find_program("./" + file) ? "; write " + shell_word("./" + file) : advice_for_source(file);
  }

  record::Ending make_recording() const {
    record::Recorder recorder(order_);
    const record::Ending ending = recorder.run();
    // Whatever goes wrong from here on, the exit status is the command's.
    try {
      recorder.collect();
      print_warnings(recorder.warnings());
      print_outcome(recorder);
    } catch (const std::exception& error) {
      print_error(error.what());
    }
    return ending;
  }

  /// Of many tasks, none knows when all have ended, and each would print the same.
  static void print_outcome(const record::Recorder& recorder) {
    const record::Folder& folder = recorder.folder();
    const record::Allocation& allocation = recorder.allocation();
    if (allocation.rank.value_or(0) != 0) return;
    std::vector<std::string> sources;
    sources.reserve(folder.manifest.sources.size());
    for (const auto& [name, copy] : folder.manifest.sources) sources.push_back(name);
    if (!sources.empty()) {
      print_notice(fmt::format("copied {}: {}", count_of(static_cast<double>(sources.size()), "source file"),
                               absl::StrJoin(sources, ", ")));
    }
    if (allocation.shared_name.empty() && allocation.tasks == 1) return print_summary(recorder);
    for (const std::string& note : folder.manifest.notes) print_warnings({{note, folder.name()}});
    print_notice(fmt::format("once all tasks have ended, see: spent {}", input_word(folder.name())));
  }

  static void print_summary(const record::Recorder& recorder) {
    Output out = Output::standard_error();
    out.put('\n');
    out.flush();
    summarise_profile(
        std::move(formats::load({recorder.folder().name()}).front()), {},
        {out, views::TableFormat::table, views::Terminal::of(out), input_word(recorder.folder().name())});
    out.finish();
  }

  record::Order order_;
  std::string interval_;
  std::optional<std::size_t> cores_;
};

}  // namespace

void add_record_commands(Commands& commands) { commands.push_back(std::make_unique<RecordCommand>()); }

}  // namespace spent::cli
