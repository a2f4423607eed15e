#include "record/recorder.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <ctime>
#include <thread>
#include <utility>

#include "base/environment.h"
#include "base/scan.h"
#include "formats/recording/recording.h"
#include "jobs/calendar.h"
#include "profile/profile.h"
#include "record/files.h"
#include "record/programs.h"

namespace spent::record {
namespace {

constexpr double kShortestPause = 20'000;
constexpr double kLongestPause = kSecond;

std::string host_name() {
  // Several of Slurm's nodes may share a machine.
  if (std::string node = variable("SLURMD_NODENAME");
      !node.empty() && variable("OMPI_COMM_WORLD_RANK").empty())
    return node;
  std::array<char, 256> name{};
  ::gethostname(name.data(), name.size() - 1);
  std::string_view text = name.data();
  return std::string(take_until(text, '.'));
}

Value git_commit(Session& session) {
  if (!find_program("git")) return {};
  const std::filesystem::path answer = session.spool() / "commit";
  const std::unique_ptr<Helper> git = session.start({"git", "rev-parse", "--verify", "HEAD"}, {answer});
  git->wait(2);
  return git->succeeded() ? Value(trim(bytes_of(answer))) : Value();
}

/// A profiler inside the job would then get it killed, by SIGXFSZ.
bool are_files_limited() {
  rlimit limit{};
  return ::getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < (rlim_t{16} << 30);
}

double rounded_seconds(double seconds) { return std::round(seconds * 1000) / 1000; }

Value& entry(Value::Object& object, std::string_view key) {
  return std::ranges::find(object, key, &Value::Object::value_type::first)->second;
}

}  // namespace

std::vector<std::string> profiler_names() { return {"r", "python", "node", "ghc", "perf", "none"}; }

Recorder::Recorder(Order order) : order_(std::move(order)), sources_(order_.command, order_.source_folders) {
  if (order_.heap && order_.profiler != "ghc" && !(order_.profiler.empty() && is_haskell(order_.command)))
    throw UsageError(
        "a heap profile is for a command that is a Haskell program; R's memory is always recorded");
  try {
    sources_.keep_in(folder_.emplace(order_.folder, allocation_));
  } catch (const NoRoom& error) {
    failure_ = error.what();
  }
}

bool Recorder::attempt(const std::function<void()>& work) {
  if (!failure_.empty()) return false;
  try {
    work();
  } catch (const std::exception& error) {
    failure_ = error.what();
  }
  return failure_.empty();
}

void Recorder::choose_profilers() {
  const auto is_wanted = [&](std::string_view name) {
    return order_.profiler.empty() || order_.profiler == name;
  };
  Session& session = *session_;
  profilers_.push_back(gpu_watcher(session));
  if (order_.profiler != "none" && are_files_limited()) {
    return session.note(
        "no profiler ran, since the limit on a file's size (ulimit -f) could have killed the job");
  }
  if (order_.profiler == "ghc" || (order_.profiler.empty() && is_haskell(order_.command))) {
    if (std::unique_ptr<Profiler> ghc = ghc_profiler(session, order_.command, order_.heap))
      return profilers_.push_back(std::move(ghc));
  }
  if (is_wanted("r")) profilers_.push_back(r_profiler(session));
  if (is_wanted("python")) profilers_.push_back(python_profiler(session));
  if (is_wanted("node")) profilers_.push_back(node_profiler(session));
  if (is_wanted("perf")) profilers_.push_back(perf_profiler(session, !order_.profiler.empty()));
}

void Recorder::describe() {
  formats::recording::Manifest& manifest = folder_->manifest;
  manifest.usage = folder_->own(formats::recording::kJournalName);
  manifest.run = {{"command", Value::Array(order_.command.begin(), order_.command.end())},
                  {"profiler", "none"},
                  {"start", jobs::Calendar().timestamp(std::time(nullptr))},
                  {"job_id", Value::unless_empty(allocation_.job_id)},
                  {"cores", order_.cores ? order_.cores : allocation_.cores},
                  {"memory_limit_bytes", allocation_.memory_bytes},
                  {"commit", {}}};
  manifest.task = {{"family", Value::unless_empty(allocation_.family)},
                   {"host", host_name()},
                   {"rank", allocation_.rank},
                   {"attempt", allocation_.attempt},
                   {"epoch", {}},
                   {"monotonic", {}}};
  folder_->save_manifest();  // Other tasks wait for it.
}

Ending Recorder::run() {
  Launch launch{order_.command};
  const bool is_prepared = attempt([&] {
    describe();
    Session& session = session_.emplace(*folder_, allocation_, sources_, order_.interval);
    session.start_clock();
    if (folder_->is_first()) entry(folder_->manifest.run, "commit") = git_commit(session);
    choose_profilers();
    launch.variables = {{"SPENT_SPOOL", session.spool()}, {kRecordingVariable, folder_->root()}};
    for (const auto& profiler : profilers_) profiler->prepare(launch);
  });
  if (!is_prepared) launch = {order_.command};

  const auto before_start = [&](pid_t command) {
    attempt([&] {
      session_->tree.set_command(command);
      for (const auto& profiler : profilers_) profiler->attach(command);
      session_->start_clock();
      entry(folder_->manifest.task, "epoch") = session_->epoch();
      entry(folder_->manifest.task, "monotonic") = session_->origin();
      folder_->save_manifest();  // So that there is a recording even if spent is killed.
    });
  };
  const Ending ending = supervisor_.run(launch, before_start, [&] { return look(); });
  attempt([&] {
    const double wall_seconds = session_->now() / kSecond;
    await_stragglers();
    // The kernel's sum lacks those that nobody waited for, and ours the last moments of some.
    const double cpu_seconds = std::max(ending.cpu_seconds, session_->tree.cpu() / kSecond);
    Value::Object& run = folder_->manifest.run;
    run.insert(run.end(),
               {{"wall_seconds", rounded_seconds(wall_seconds)},
                {"cpu_seconds", rounded_seconds(cpu_seconds)},
                {"peak_memory_bytes", std::max(ending.peak_memory_bytes, session_->tree.peak_resident())},
                {"exit_status", ending.exit_status},
                {"signal", ending.signal}});
  });
  return ending;
}

double Recorder::look() {
  double pause = kLongestPause;
  const bool went_well = attempt([&] {
    const std::clock_t before = std::clock();
    const double now = session_->now();
    session_->tree.look(now);
    const double cost = static_cast<double>(std::clock() - before) * kSecond / CLOCKS_PER_SEC;
    if (now - written_at_ >= now / 500) {
      session_->tree.write_down();
      written_at_ = now;
    }
    const std::vector<const Process*> running = session_->tree.running();
    for (const auto& profiler : profilers_) profiler->look(running);
    if (now - flushed_at_ >= kSecond) {
      flushed_at_ = now;
      session_->flush_journal();
      if (std::exchange(sources_saved_, folder_->manifest.sources.size()) != sources_saved_)
        folder_->save_manifest();
    }
    // Often at first, and never so often that looking takes a 200th of what the job does, or of one core.
    looking_cpu_ += cost;
    const double allowed = 10'000 + std::max(now, session_->tree.cpu()) / 200;
    pause = std::max(std::clamp(now / 100, kShortestPause, kLongestPause),
                     looking_cpu_ > allowed ? 200 * cost : 0);
  });
  if (went_well) return pause;
  profilers_.clear();
  return kLongestPause;
}

/// A cluster's workers end just after the script that started them.
void Recorder::await_stragglers() {
  const auto is_awaited = [&](const Process* process) {
    return std::ranges::any_of(profilers_, [&](const auto& profiler) { return profiler->awaits(*process); });
  };
  for (int waits = 0; waits < 100 && std::ranges::any_of(session_->tree.running(), is_awaited); ++waits) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    session_->tree.look(session_->now());
  }
}

void Recorder::collect() {
  attempt([&] {
    session_->tree.finish();
    session_->flush_journal();
    folder_->save_manifest();  // A scheduler may not leave time for the rest.
    for (const auto& profiler : profilers_) profiler->finish();
    session_->flush_journal();
    formats::recording::Manifest& manifest = folder_->manifest;
    if (!session_->profilers.empty())
      entry(manifest.run, "profiler") = absl::StrJoin(session_->profilers, "+");
    const std::map<std::string, std::string> modules = std::exchange(manifest.modules, {});
    folder_->save_manifest();

    const formats::Contents contents = formats::load_task(folder_->root(), manifest);
    const profile::Symbols& symbols = contents.runs->profiles.front().symbols;
    for (const std::string_view file : symbols.files()) sources_.save(std::string(file));
    for (const profile::Function& function : symbols.functions()) {
      if (const auto module = modules.find(std::string(function.name)); module != modules.end())
        manifest.modules.insert(*module);
    }
    folder_->save_manifest();
  });
  if (!failure_.empty())
    throw Error("the recording is incomplete, but the command was not affected: " + failure_);
}

}  // namespace spent::record
