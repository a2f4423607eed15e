#include <absl/strings/str_join.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <set>

#include "base/limits.h"
#include "base/text.h"
#include "record/profiler.h"
#include "record/programs.h"

namespace spent::record {
namespace {

namespace fs = std::filesystem;

constexpr double kFirstPerfInterval = 4000;
constexpr double kLaterPerfInterval = 10'000;
/// A sample holds 16 KB of stack until it is unwound, so these bound the room and the time that this takes.
constexpr double kMostSamplesASecond = 1000;
constexpr double kLargestStretchBytes = 128 * limits::kMiB;
constexpr double kLongestStretch = 600 * kSecond;
constexpr double kCpuWorthSampling = 20'000;
constexpr std::size_t kMostResting = 64;
constexpr int kMostPerfFailures = 3;

/// One perf at a time samples the native processes, for a stretch. Each stretch is then unwound into text.
/// perf attaches instead of starting the command: as its parent it would turn Ctrl-C into SIGTERM.
class PerfProfiler final : public Profiler {
 public:
  PerfProfiler(Session& session, bool everything) : Profiler(session), everything_(everything) {}

  void prepare(Launch& launch) override {
    const Words words = with_interpreter(launch.command);
    std::error_code ignored;
    const fs::path program =
        fs::canonical(find_program(words[program_position(words)]).value_or(""), ignored);
    from_start_ =
        is_native(program.filename().native()) && is_native(base_name(words[program_position(words)]));
  }

  /// Waits until perf listens, so that a short program is seen whole.
  void attach(pid_t command) override {
    if (!from_start_ || !is_installed_) return;
    // The pipes stay open, since perf stops when they close.
    Pipe& orders = orders_.emplace();
    Pipe& replies = replies_.emplace();
    start({command}, 1, {"--delay=-1", fmt::format("--control=fd:{},{}", orders.reader(), replies.writer())},
          {orders.reader(), replies.writer()});
    replies.close_writer();
    constexpr std::string_view kEnable = "enable\n";
    if (::write(orders.writer(), kEnable.data(), kEnable.size()) > 0) replies.receive();
  }

  void look(std::span<const Process* const> running) override {
    std::set<pid_t> busy;
    std::set<pid_t> resting;
    double cores = 0;
    double missed = 0;
    for (const Process* process : running) {
      if (process->start >= started_ && sampled_.contains(process->parent)) sampled_.insert(process->id);
      if (!is_native(process->name)) continue;
      if (process->busy_cores == 0 || process->cpu < kCpuWorthSampling) {
        if (resting.size() < kMostResting) resting.insert(process->id);
        continue;
      }
      busy.insert(process->id);
      cores += process->busy_cores;
      if (!sampled_.contains(process->id)) missed += process->busy_cores;
      if (!is_installed_ && process->cpu > kSecond / 10)
        session_.note("for the lines of native code, install perf (Debian: linux-perf)");
    }
    if (recorder_ && is_due(missed, cores)) recorder_->interrupt();
    if (recorder_ && recorder_->has_ended()) end_stretch();
    unwind();
    if (!recorder_ && !busy.empty() && is_installed_ && failures_ < kMostPerfFailures &&
        waiting_.size() < 2) {
      // Ranks wake one after another, and a new start for each would lose a moment of the others.
      if (failures_ == 0) busy.merge(resting);
      start(busy, cores);
    }
  }

  void finish() override {
    if (recorder_) {
      recorder_->interrupt();
      recorder_->wait(20);
      end_stretch();
    }
    for (unwind(); unwinder_; unwind()) unwinder_->wait(300);
  }

 private:
  bool is_native(std::string_view program) const {
    return everything_ || language_of(program) == Language::native;
  }
  fs::path log() const { return session_.spool() / "perf.log"; }
  double tasks_on_node() const {
    return static_cast<double>(std::min<std::int64_t>(session_.allocation.tasks, 32));
  }

  double interval_for(double cores) const {
    const double usual = session_.interval(
        session_.now() < 10 * kSecond || stretches_ == 0 ? kFirstPerfInterval : kLaterPerfInterval);
    if (session_.has_chosen_interval()) return usual;
    return std::max(usual, cores * tasks_on_node() * kSecond / kMostSamplesASecond);
  }

  bool is_due(double missed, double cores) const {
    const double age = session_.now() - started_;
    std::error_code none;
    const std::uintmax_t bytes = fs::file_size(data_, none);
    if (none) return false;                       // It has yet to start.
    const bool misses_some = missed > cores / 5;  // A new start loses a moment of all the others.
    return age > kLongestStretch || static_cast<double>(bytes) * tasks_on_node() > kLargestStretchBytes ||
           (age > std::max(kSecond / 4, started_ / 50) &&
            (misses_some || interval_for(cores) >= 4 * interval_));
  }

  void start(const std::set<pid_t>& processes, double cores, const Words& more = {},
             const std::vector<int>& inherited = {}) {
    interval_ = interval_for(cores);
    data_ = session_.spool() / fmt::format("perf-{}.data", ++stretches_);
    started_ = std::max(0.0, session_.now());
    sampled_ = processes;
    fs::remove(log());
    // Frame pointers would lose the caller of a leaf, and give the line after each call.
    Words command{"perf",
                  "record",
                  "--event=cpu-clock",
                  fmt::format("--count={:.0f}", 1000 * interval_),
                  "--call-graph=dwarf,16384",
                  "--clockid=monotonic",
                  "--no-buildid",
                  "--no-buildid-cache",
                  "--no-bpf-event",
                  "--pid=" + absl::StrJoin(processes, ","),
                  "--output=" + data_.native()};
    command.insert(command.end(), more.begin(), more.end());
    recorder_ = session_.start(command, {{}, log(), inherited});
  }

  void end_stretch() {
    recorder_.reset();
    sampled_.clear();
    if (std::error_code none; fs::file_size(data_, none) > 0 && !none) {
      failures_ = 0;
      waiting_.push_back(data_);
    } else if (const std::string said = complaint_in(log());
               ++failures_ == kMostPerfFailures || is_refusal(said)) {
      failures_ = kMostPerfFailures;
      session_.note(
          "for the lines of native code, perf needs kernel.perf_event_paranoid at 2 or less; it said: " +
          said);
    }
  }

  /// Otherwise a process may just have ended before perf reached it.
  static bool is_refusal(const std::string& said) {
    return said.find("ermission") != std::string::npos || said.find("is limited") != std::string::npos;
  }

  void unwind() {
    const fs::path text = session_.spool() / "perf.txt";
    if (unwinder_ && unwinder_->has_ended()) {
      unwinder_.reset();
      fs::remove(waiting_.front());
      waiting_.pop_front();
      session_.keep(text,
                    {.path = session_.new_path("perf", ".txt"), .profiler = "perf", .time = session_.now()});
    }
    if (unwinder_ || waiting_.empty()) return;
    unwinder_ =
        session_.start({"perf", "script", "--input=" + waiting_.front().native(), "--full-source-path",
                        "--fields=comm,pid,tid,time,period,event,ip,sym,dso,srcline", "--max-stack=1024"},
                       {text});
  }

  bool everything_;
  bool is_installed_ = find_program("perf").has_value();
  bool from_start_ = false;
  std::optional<Pipe> orders_;
  std::optional<Pipe> replies_;
  int stretches_ = 0;
  int failures_ = 0;

  // The stretch that is being recorded.
  std::unique_ptr<Helper> recorder_;
  fs::path data_;
  std::set<pid_t> sampled_;
  double started_ = 0;
  double interval_ = 0;

  std::deque<fs::path> waiting_;  ///< The first is being unwound.
  std::unique_ptr<Helper> unwinder_;
};

}  // namespace

std::unique_ptr<Profiler> perf_profiler(Session& session, bool everything) {
  return std::make_unique<PerfProfiler>(session, everything);
}

}  // namespace spent::record
