#include "record/recorder.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdlib>

#include "base/text.h"
#include "formats/recording/recording.h"
#include "jobs/calendar.h"
#include "record/programs.h"

namespace spent::record {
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

/// A script is run through its interpreter only where that is how the profiler gets in.
std::pair<const Profiler&, Request> profiler_for(const Order& order) {
  const auto request_for = [&](const Words& words) {
    return Request{words, program_position(words), order.heap};
  };
  const Request typed = request_for(order.command);
  const Request interpreted = request_for(with_interpreter(order.command));
  for (const Profiler& profiler : kProfilers) {
    if (!order.profiler.empty() && profiler.name != order.profiler) continue;
    if (profiler.suits(typed)) return {profiler, typed};
    if (profiler.suits(interpreted)) return {profiler, interpreted};
  }
  return {*std::ranges::find(kProfilers, order.profiler, &Profiler::name), typed};
}

}  // namespace

std::vector<std::string> profiler_names() {
  std::vector<std::string> names;
  names.reserve(kProfilers.size());
  for (const Profiler& profiler : kProfilers) names.emplace_back(profiler.name);
  return names;
}

Recorder::Choice Recorder::choose(const Order& order) {
  const auto [profiler, request] = profiler_for(order);
  if (order.heap && profiler.name != "ghc") {
    throw UsageError(
        fmt::format("a heap profile is for Haskell programs, and this command gets the profiler {}{}",
                    profiler.name, profiler.name == "r" ? ", which always records memory" : ""));
  }
  return {profiler.name, profiler.recipe(request)};
}

Recorder::Recorder(const Order& order)
    : command_(order.command),
      choice_(choose(order)),
      finder_(finder_for_command(order.command, order.source_folders)),
      folder_(order.folder) {}

Ending Recorder::run() {
  using Clock = std::chrono::steady_clock;
  Value::Object& facts = folder_.manifest.run;
  facts = {{"command", Value::Array(command_.begin(), command_.end())},
           {"profiler", choice_.profiler},
           {"start", jobs::Calendar().timestamp(std::time(nullptr))},
           {"job_id", job_id()}};
  started_ = std::filesystem::file_time_type::clock::now();
  Clock::time_point start;
  const Ending ending = supervisor_.run(choice_.recipe->prepare(folder_), [&](pid_t process) {
    choice_.recipe->attach(process);
    folder_.save_manifest();  // So that there is a recording even if spent is killed.
    start = Clock::now();
  });
  std::ranges::move(outcome_of(ending, std::chrono::duration<double>(Clock::now() - start).count()),
                    std::back_inserter(facts));
  return ending;
}

std::vector<Warning> Recorder::collect() {
  folder_.save_manifest();
  choice_.recipe->collect(folder_);
  folder_.save_manifest();
  if (!has_profile()) fail_on(name(), "no profile was written; " + choice_.recipe->advice());
  std::vector<Warning> warnings = save_sources(folder_, *read().runs, finder_, started_);
  folder_.save_manifest();
  return warnings;
}

formats::Contents Recorder::read() const { return formats::load_recording(name(), {}).value(); }

bool Recorder::has_profile() const {
  return !folder_.manifest.heap.empty() ||
         std::ranges::any_of(folder_.manifest.profiles, [&](const std::string& file) {
           std::error_code error;
           return std::filesystem::file_size(folder_.path() / file, error) > 0 && !error;
         });
}

}  // namespace spent::record
