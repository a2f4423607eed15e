#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/environment.h"
#include "base/scan.h"
#include "record/files.h"
#include "record/hooks.h"
#include "record/profiler.h"
#include "record/rprof_copy.h"

namespace spent::record {
namespace {

/// Rprof's timer cannot be quicker than the kernel's tick, which may be as long as this.
constexpr double kRInterval = 10'000;

class RProfiler final : public Profiler {
 public:
  using Profiler::Profiler;

  void prepare(Launch& launch) override {
    const std::string hook =
        install_hook("start.R", kRHook, session_.folder.root() / session_.folder.own(""));
    if (variable("SPENT_R_MICROSECONDS").empty()) launch.variables["SPENT_R_TESTS"] = variable("R_TESTS");
    launch.variables["R_TESTS"] = hook;
    launch.variables["SPENT_R_MICROSECONDS"] = fmt::format("{:.0f}", interval());
  }

  void look(std::span<const Process* const> /*running*/) override {
    // A compressed file gains from larger pieces.
    if (session_.now() < copied_at_ + kSecond * std::min(session_.slowdown(), 60)) return;
    copied_at_ = session_.now();
    copy();
  }

  bool awaits(const Process& process) const override { return exists(file_of(process.id)); }

  void finish() override {
    copy();
    if (!session_.profilers.contains("r")) return;
    session_.folder.manifest.modules = packages();
  }

 private:
  struct Stream {
    Tail tail;
    RprofCopy copy;
  };

  double interval() const { return session_.first_interval(kRInterval); }
  std::filesystem::path file_of(pid_t process) const {
    return session_.spool() / fmt::format("R-{}", process);
  }

  void copy() {
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(session_.spool())) {
      const std::string name = file.filename();
      const std::optional<pid_t> id =
          name.starts_with("R-") ? parse_integer<pid_t>(name.substr(2)) : std::nullopt;
      if (!id) continue;
      const bool ended = !status_of(*id);
      Stream& stream =
          streams_.try_emplace(*id, Stream{Tail(file), {session_, *id, interval(), samples_}}).first->second;
      stream.copy.add(stream.tail.take_lines());
      if (!ended) continue;
      streams_.erase(*id);
      std::filesystem::remove(file);
    }
  }

  /// The package of each name that only one exports, or else only one has. The user's own names have none.
  std::map<std::string, std::string> packages() const {
    std::map<std::string, std::map<char, std::vector<std::string>>> owners;
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(session_.spool())) {
      const std::string name = file.filename();
      std::string_view package = name;
      if (!take_prefix(package, "package-")) continue;
      const std::string text = bytes_of(file);
      for (std::string_view lines = text; !lines.empty();) {
        const std::string_view line = take_until(lines, '\n');
        if (!line.empty()) owners[std::string(line.substr(1))][line.front()].emplace_back(package);
      }
    }
    std::map<std::string, std::string> found;
    for (const auto& [function, by_mark] : owners) {
      const std::vector<std::string>& first = by_mark.begin()->second;  // '+' sorts before '-'.
      if (first.size() == 1 && !first.front().empty()) found[function] = first.front();
    }
    return found;
  }

  std::map<pid_t, Stream> streams_;
  std::uint64_t samples_ = 0;
  double copied_at_ = 0;
};

}  // namespace

std::unique_ptr<Profiler> r_profiler(Session& session) { return std::make_unique<RProfiler>(session); }

}  // namespace spent::record
