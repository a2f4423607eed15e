#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdlib>

#include "base/text.h"
#include "cli/profile/chosen_profile.h"
#include "cli/record/programs.h"
#include "cli/record/recipe.h"
#include "cli/record/sources.h"
#include "cli/record/supervisor.h"
#include "formats/recording/recording.h"
#include "jobs/calendar.h"

namespace spent::cli {
namespace record {
namespace {

struct Profiler {
  std::string_view name;
  bool (*suits)(const Request&);
  std::unique_ptr<Recipe> (*recipe)(const Request&);
};

constexpr std::array<Profiler, 4> kProfilers{{{"r", r_suits, r_recipe},
                                              {"node", node_suits, node_recipe},
                                              {"ghc", ghc_suits, ghc_recipe},
                                              {"perf", [](const Request&) { return true; }, perf_recipe}}};

/// As the scheduler's accounting log spells it.
Value job_id() {
  const char* array = std::getenv("SLURM_ARRAY_JOB_ID");
  const char* task = std::getenv("SLURM_ARRAY_TASK_ID");
  if (array != nullptr && task != nullptr) return fmt::format("{}_{}", array, task);
  for (const char* variable : {"SLURM_JOB_ID", "SLURM_JOBID", "PBS_JOBID"}) {
    if (const char* id = std::getenv(variable); id != nullptr && *id != '\0') return id;
  }
  return {};
}

Value::Object outcome_of(const Ending& ending, double wall_seconds) {
  const auto rounded = [](double seconds) { return std::round(seconds * 1000) / 1000; };
  return {{"wall_seconds", rounded(wall_seconds)},
          {"cpu_seconds", rounded(ending.cpu_seconds)},
          {"peak_memory_bytes", ending.peak_memory_bytes},
          {"exit_status", ending.exit_status},
          {"signal", ending.signal}};
}

class RecordCommand final : public Command {
 public:
  Description describe() const override {
    return {"record",
            "Run a command under its language's profiler, and keep the profile with its sources",
            {"spent record -o before -- Rscript model.R", "spent record --heap -- ./Main input.txt",
             "spent record -- cabal run --enable-profiling solver"}};
  }

  void declare(Options& options) override {
    std::vector<std::string> names;
    names.reserve(kProfilers.size());
    for (const Profiler& profiler : kProfilers) names.emplace_back(profiler.name);
    options.insert(
        options.end(),
        {{"command", &command_, "COMMAND", "The command and its arguments, after --"},
         {"-o,--output", &output_, "DIR", "A new folder for the recording (default: spent-DATE-TIME)"},
         {"--profiler", &profiler_, "NAME", "Use this profiler, whatever the command suggests", names},
         {"--heap", &heap_, "", "Add a heap profile of a Haskell program"},
         {"--source", &source_folders_, "DIR", "A further folder to copy source files from"}});
  }

  int run() override {
    if (const std::string& program = command_.front(); !find_program(program)) {
      std::error_code ignored;
      const bool exists = std::filesystem::exists(program, ignored);
      print_error(
          visible(program) +
          (exists ? ": it is no program on the PATH, nor the path of an executable file" + advice_for(program)
                  : ": command not found"));
      return exists && program.find('/') != std::string::npos ? kCannotRunStatus : kNotFoundStatus;
    }
    return end_like(make_recording());
  }

 private:
  static std::string advice_for(const std::string& file) {
    return find_program("./" + file) ? "; write " + shell_word("./" + file) : advice_for_source(file);
  }

  /// A script is run through its interpreter only where that is how the profiler gets in.
  std::pair<const Profiler&, Request> choose() const {
    const auto request_for = [&](const Words& words) {
      return Request{words, program_position(words), heap_};
    };
    const Request typed = request_for(command_);
    const Request interpreted = request_for(with_interpreter(command_));
    for (const Profiler& profiler : kProfilers) {
      if (!profiler_.empty() && profiler.name != profiler_) continue;
      if (profiler.suits(typed)) return {profiler, typed};
      if (profiler.suits(interpreted)) return {profiler, interpreted};
    }
    return {*std::ranges::find(kProfilers, profiler_, &Profiler::name), typed};
  }

  Ending make_recording() const {
    using Clock = std::chrono::steady_clock;
    const auto [profiler, request] = choose();
    if (heap_ && profiler.name != "ghc") {
      throw UsageError(fmt::format("--heap is for Haskell programs, and this command gets the profiler {}{}",
                                   profiler.name,
                                   profiler.name == "r" ? ", which always records memory" : ""));
    }
    const std::unique_ptr<Recipe> recipe = profiler.recipe(request);
    const SourceFinder finder = finder_for_command(command_, source_folders_);

    Supervisor supervisor;
    Folder folder(output_);
    Value::Object& facts = folder.manifest.run;
    facts = {{"command", Value::Array(command_.begin(), command_.end())},
             {"profiler", profiler.name},
             {"start", jobs::Calendar().timestamp(std::time(nullptr))},
             {"job_id", job_id()}};
    const auto file_start = std::filesystem::file_time_type::clock::now();
    Clock::time_point start;
    const Ending ending = supervisor.run(recipe->prepare(folder), [&](pid_t process) {
      recipe->attach(process);
      folder.save_manifest();  // So that there is a recording even if spent is killed.
      start = Clock::now();
    });
    std::ranges::move(outcome_of(ending, std::chrono::duration<double>(Clock::now() - start).count()),
                      std::back_inserter(facts));
    // Whatever goes wrong from here on, the exit status is the command's.
    try {
      folder.save_manifest();
      recipe->collect(folder);
      folder.save_manifest();
      if (!has_profile(folder))
        throw Error(visible(folder.name()) + ": no profile was written; " + recipe->advice());
      print_warnings(save_sources(folder, *read(folder).runs, finder, file_start));
      folder.save_manifest();
      print_summary(folder);
    } catch (const std::exception& error) {
      print_error(error.what());
    }
    return ending;
  }

  static bool has_profile(const Folder& folder) {
    return !folder.manifest.heap.empty() ||
           std::ranges::any_of(folder.manifest.profiles, [&](const std::string& name) {
             std::error_code error;
             return std::filesystem::file_size(folder.path() / name, error) > 0 && !error;
           });
  }

  static formats::Contents read(const Folder& folder) {
    return formats::load_recording(folder.name(), {}).value();
  }

  static void print_summary(const Folder& folder) {
    Output out = Output::standard_error();
    out.put('\n');
    out.flush();
    summarise_profile(read(folder), {},
                      {out, views::TableFormat::table, views::Terminal::of(out), input_word(folder.name())});
    out.finish();
  }

  Words command_;
  std::string output_;
  std::string profiler_;
  bool heap_ = false;
  std::vector<std::string> source_folders_;
};

}  // namespace
}  // namespace record

void add_record_commands(Commands& commands) {
  commands.push_back(std::make_unique<record::RecordCommand>());
}

}  // namespace spent::cli
