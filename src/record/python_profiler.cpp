#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/environment.h"
#include "base/scan.h"
#include "record/files.h"
#include "record/hooks.h"
#include "record/profiler.h"
#include "record/programs.h"

namespace spent::record {
namespace {

constexpr double kPythonInterval = 10'000;
/// Python needs about this much CPU time before py-spy can find its interpreter.
constexpr double kCpuToStart = 15'000;
/// Starting py-spy takes about 30 ms, so beyond the first few, each start must be paid for by this much.
constexpr double kCpuForEachStart = 2 * kSecond;
constexpr int kFreeStarts = 8;
constexpr int kMostFailures = 3;

/// Before 3.11, py-spy must stop a thread to learn its id, and without that it takes sleep for work.
bool can_read_running(std::string_view program) {
  return take_prefix(program, "python3.") && take_integer(program).value_or(0) >= 11;
}

/// Each Python process gets a py-spy of its own, which attaches to it. As the command's parent py-spy would
/// print on its output and swallow its exit status, and as one for all it would name frames by command lines.
class PythonProfiler final : public Profiler {
 public:
  using Profiler::Profiler;

  void prepare(Launch& launch) override {
    if (!is_installed_ || trim(bytes_of("/proc/sys/kernel/yama/ptrace_scope")) != "1") return;
    const std::filesystem::path hook =
        install_hook("sitecustomize.py", kPythonHook, session_.folder.root() / session_.folder.own(""));
    const std::string path = variable("PYTHONPATH");
    launch.variables["PYTHONPATH"] = hook.parent_path().native() + (path.empty() ? "" : ":") + path;
    launch.variables["SPENT_PID"] = std::to_string(::getpid());
  }

  void look(std::span<const Process* const> running) override {
    for (auto& [id, spy] : spies_) tend(id, spy);
    std::erase_if(spies_, [&](const auto& entry) {
      return !entry.second.helper && std::ranges::find(running, entry.first, &Process::id) == running.end();
    });
    for (const Process* process : running) {
      if (language_of(process->name) != Language::python || process->busy_cores == 0) continue;
      if (!is_installed_ && process->cpu > kSecond / 10) {
        session_.note(
            "for Python's lines, install py-spy: conda install -c conda-forge py-spy, or pip install py-spy");
      }
      Spy& spy = spies_[process->id];
      if (is_installed_ && !spy.helper && is_worth_a_start(*process, spy)) start(*process, spy);
    }
  }

  void finish() override {
    for (auto& [id, spy] : spies_) stop(spy);
    for (auto& [id, spy] : spies_) {
      if (!spy.helper) continue;
      spy.helper->wait(10);
      tend(id, spy);
    }
  }

 private:
  struct Spy {
    std::unique_ptr<Helper> helper;
    std::filesystem::path file;
    double started = 0;
    std::optional<double> sampling_since;
    std::optional<double> stopped;
    int failures = 0;
  };

  static std::filesystem::path beside(const Spy& spy, const char* extension) {
    return spy.file.native() + extension;
  }

  bool is_worth_a_start(const Process& process, const Spy& spy) const {
    const bool is_paid_for = (starts_ - kFreeStarts) * kCpuForEachStart < session_.tree.cpu();
    return spy.failures < kMostFailures &&
           process.cpu >= (is_paid_for ? kCpuToStart * std::pow(4, spy.failures) : kSecond / 2);
  }

  void start(const Process& process, Spy& spy) {
    spy = {.file = session_.spool() / fmt::format("python-{}", ++starts_),
           .started = session_.now(),
           .failures = spy.failures};
    const long rate = std::max(1L, std::lround(kSecond / session_.interval(kPythonInterval)));
    Words command{"py-spy",
                  "record",
                  "--format=speedscope",
                  "--full-filenames",
                  fmt::format("--pid={}", process.id),
                  fmt::format("--rate={}", rate),
                  "--output=" + spy.file.native()};
    if (can_read_running(process.name)) command.emplace_back("--nonblocking");
    spy.helper = session_.start(command, {beside(spy, ".out"), beside(spy, ".log")});
    session_.sources.add_folder(link_of(process.id, "cwd"));
  }

  void stop(Spy& spy) {
    if (!spy.helper || spy.stopped) return;
    spy.stopped = session_.now();
    spy.helper->interrupt();
  }

  /// py-spy writes only as it ends, so it is started anew from time to time.
  void tend(pid_t process, Spy& spy) {
    if (!spy.helper) return;
    if (spy.helper->has_ended()) return collect(process, spy);
    // Its first words say that it has begun.
    if (struct stat said{};
        !spy.sampling_since && ::stat(beside(spy, ".out").c_str(), &said) == 0 && said.st_size > 0)
      spy.sampling_since = static_cast<double>(said.st_mtim.tv_sec) * kSecond +
                           static_cast<double>(said.st_mtim.tv_nsec) / 1e3 - session_.epoch();
    if (session_.now() - spy.started > std::clamp(spy.started / 4, 60 * kSecond, 600 * kSecond)) stop(spy);
  }

  void collect(pid_t process, Spy& spy) {
    const std::size_t files = session_.folder.manifest.profiles.size();
    if (exists(spy.file)) {
      // A file of py-spy's has a list of samples for each thread, so its anchors are its start and its end.
      const double from = std::max(spy.started, spy.sampling_since.value_or(0));
      session_.keep(spy.file, {.path = session_.new_path("py-spy", ".speedscope.json"),
                               .profiler = "python",
                               .process = process,
                               .time = from,
                               .anchors = {{from, 0}, {spy.stopped.value_or(session_.now()), 0}}});
    }
    if (session_.folder.manifest.profiles.size() == files && !spy.stopped && ++spy.failures == kMostFailures)
      session_.note("py-spy could not read a Python process; it said: " + complaint_in(beside(spy, ".log")));
    spy.helper.reset();
    for (const char* extension : {".out", ".log"}) std::filesystem::remove(beside(spy, extension));
  }

  bool is_installed_ = find_program("py-spy").has_value();
  std::map<pid_t, Spy> spies_;
  int starts_ = 0;
};

}  // namespace

std::unique_ptr<Profiler> python_profiler(Session& session) {
  return std::make_unique<PythonProfiler>(session);
}

}  // namespace spent::record
