#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <sstream>

#include "base/diagnostics.h"
#include "base/remedy.h"
#include "base/scan.h"
#include "base/text.h"
#include "record/programs.h"
#include "record/recipe.h"

namespace spent::record {
namespace {

constexpr std::string_view kData = "perf.data";
constexpr std::string_view kScript = "perf.txt";

/// perf attaches to the command instead of starting it. As its parent it would turn Ctrl-C into SIGTERM,
/// and its own time and memory would count as the command's.
class PerfRecipe final : public Recipe {
 public:
  explicit PerfRecipe(const Request& request) : command_(request.command) {
    if (!find_program("perf")) {
      fail_on(
          command_[request.program],
          with_remedy("this is not Rscript, node or a Haskell program, so it needs perf, which is not on the "
                      "PATH; install it (Debian: linux-perf)",
                      Remedy::pick_profiler));
    }
  }

  Words prepare(Folder& folder) override {
    data_ = folder.path() / kData;
    log_ = folder.scratch() / "perf.log";
    return command_;
  }

  void attach(pid_t process) override {
    // The pipes stay open to the end, since perf stops when they close.
    Pipe& orders = orders_.emplace();
    Pipe& replies = replies_.emplace();
    const Words record{"perf",
                       "record",
                       "-g",
                       "--freq=997",
                       "--no-buildid-cache",
                       "--delay=-1",
                       fmt::format("--control=fd:{},{}", orders.reader(), replies.writer()),
                       fmt::format("--pid={}", process),
                       "--output=" + data_};
    recorder_ = start(record, log_, {orders.reader(), replies.writer()});
    replies.close_writer();
    constexpr std::string_view kEnable = "enable\n";
    if (::write(orders.writer(), kEnable.data(), kEnable.size()) > 0 && replies.receive()) return;
    reap(recorder_);
    std::error_code ignored;
    std::filesystem::remove(data_, ignored);
    throw Error(
        "perf cannot record here, so the command was not run; it needs Linux 5.9 or later and "
        "kernel.perf_event_paranoid at 2 or less. It said:\n" +
        log());
  }

  void collect(Folder& folder) override {
    ::kill(recorder_, SIGINT);
    reap(recorder_);
    const Words script{"perf", "script", "--input=" + data_, "--fields=+srcline", "--full-source-path"};
    if (reap(start(script, folder.path() / kScript, {}))->exit_status != 0)
      throw Error(visible(data_) + ": perf script cannot read it. It said:\n" + log());
    folder.manifest.profiles.emplace_back(kScript);
  }

  std::string advice() const override { return "perf takes a sample for each millisecond of CPU time"; }

 private:
  /// Away from the command's streams, and from the signals that are sent to its group.
  pid_t start(const Words& command, const std::string& output, const std::vector<int>& inherited) const {
    return fork_to([&] {
      const auto redirect = [](int stream, const std::string& path, int flags) {
        ::dup2(::open(path.c_str(), flags | O_CLOEXEC, 0666), stream);
      };
      redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
      redirect(STDOUT_FILENO, output, O_WRONLY | O_CREAT | O_APPEND);
      redirect(STDERR_FILENO, log_, O_WRONLY | O_CREAT | O_APPEND);
      for (const int descriptor : inherited) ::fcntl(descriptor, F_SETFD, 0);
      ::setpgid(0, 0);
      sigset_t none;
      sigemptyset(&none);
      ::sigprocmask(SIG_SETMASK, &none, nullptr);
      return execute(command);
    });
  }

  std::string log() const {
    std::ostringstream text;
    text << std::ifstream(log_).rdbuf();
    return std::string(trim(text.str()));
  }

  Words command_;
  std::string data_;
  std::string log_;
  std::optional<Pipe> orders_;
  std::optional<Pipe> replies_;
  pid_t recorder_ = 0;
};

}  // namespace

std::unique_ptr<Recipe> perf_recipe(const Request& request) { return std::make_unique<PerfRecipe>(request); }

}  // namespace spent::record
