#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/environment.h"
#include "base/scan.h"
#include "record/files.h"
#include "record/hooks.h"
#include "record/profiler.h"

namespace spent::record {
namespace {

constexpr double kNodeInterval = 2000;

class NodeProfiler final : public Profiler {
 public:
  using Profiler::Profiler;

  void prepare(Launch& launch) override {
    const std::string hook =
        install_hook("start.cjs", kNodeHook, session_.folder.root() / session_.folder.own(""));
    const std::string option =
        fmt::format("--require \"{}\"", absl::StrReplaceAll(hook, {{"\\", "\\\\"}, {"\"", "\\\""}}));
    const std::string options = variable("NODE_OPTIONS");
    if (!contains(options, option))
      launch.variables["NODE_OPTIONS"] = options.empty() ? option : option + " " + options;
    set_interval();
  }

  void look(std::span<const Process* const> running) override {
    if (std::ranges::none_of(running, [](const Process* process) { return is_node(*process); })) return;
    if (session_.now() < collected_at_ + 10 * kSecond) return;
    collected_at_ = session_.now();
    set_interval();
    finish();
  }

  bool awaits(const Process& process) const override { return is_node(process); }

  void finish() override {
    std::set<std::filesystem::path> files;
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(session_.spool())) {
      if (file.extension() == ".cpuprofile") files.insert(file);
    }
    for (const std::filesystem::path& file : files) {
      const std::string name = file.stem();  // "node-PROCESS-THREAD-NUMBER"
      std::string_view rest = name;
      take_until(rest, '-');
      const auto take_id = [&] { return parse_integer<pid_t>(take_until(rest, '-')).value_or(0); };
      session_.keep(file, {.path = session_.new_path("node", ".cpuprofile"),
                           .profiler = "node",
                           .process = take_id(),
                           .thread = take_id(),
                           .time = session_.now()});
    }
  }

 private:
  static bool is_node(const Process& process) { return language_of(process.name) == Language::node; }

  void set_interval() const {
    // V8 samples by wall time, also while the program waits.
    const bool is_long = session_.now() > 30 * kSecond;
    write_bytes(session_.spool() / "node-microseconds",
                fmt::format("{:.0f}", session_.interval(is_long ? 5 * kNodeInterval : kNodeInterval)));
  }

  double collected_at_ = 0;
};

}  // namespace

std::unique_ptr<Profiler> node_profiler(Session& session) { return std::make_unique<NodeProfiler>(session); }

}  // namespace spent::record
