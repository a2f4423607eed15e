#include <fmt/core.h>
#include <unistd.h>

#include <csignal>

#include "base/diagnostics.h"
#include "base/replacing.h"
#include "base/threads.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "normalise/normalise.h"
#include "normalise/signals.h"

namespace spent::cli {
namespace {

using normalise::is_standard_output;
using normalise::Protocol;

class NormaliseCommand : public Command {
 public:
  Description describe() const override {
    return {"normalise",
            "Turn scheduler log lines into JSON lines, from files or under rsyslog",
            {"spent normalise 20240301 --failed failed.log > jobs.jsonl",
             "spent normalise --rsyslog omprog -o jobs.jsonl --failed failed.log"}};
  }

  void declare(Options& options) override {
    options.push_back({"files", &paths_, "FILE", "Logs to read (default: standard input)", {}, true});
    options.push_back({"-o,--output", &output_, "FILE", "Where the JSON goes (default: standard output)"});
    options.push_back({"--failed", &failed_, "FILE", "Where unreadable lines go (default: standard error)"});
    options.push_back({"-c,--configfile,--config", &config_, "FILE",
                       "hnormalise's YAML, for its fields and logging.frequency"});
    options.push_back(
        {"--rsyslog", &module_, "MODULE", "Speak to this rsyslog module", {"mmexternal", "omprog"}});
    options.push_back(
        {"--threads", &threads_, "N", "Threads to convert with (default: the cores it may use)"});
  }

  int run() override {
    if (paths_.empty()) paths_ = {"-"};
    check_usage();
    const normalise::Result result = normalise::run({.protocol = protocol(),
                                                     .inputs = paths_,
                                                     .output = output_,
                                                     .failed = failed_,
                                                     .config = config_,
                                                     .threads = threads_for(threads_),
                                                     .warn = print_warnings,
                                                     .notify = print_notice});
    if (protocol() == Protocol::filter && result.failures > 0) tell_of_failures(result);
    // SIGTERM is the ordinary end of a stream; of a file left half read, the caller must learn.
    if (!result.complete || normalise::stop_signal() == SIGINT) normalise::die_of_signal();
    return 0;
  }

 private:
  Protocol protocol() const {
    return module_.empty() ? Protocol::filter : module_ == "omprog" ? Protocol::omprog : Protocol::mmexternal;
  }

  void check_usage() const {
    if (protocol() == Protocol::omprog && (output_.empty() || is_standard_output(output_))) {
      throw UsageError("--rsyslog omprog needs -o FILE, since standard output carries the confirmations");
    }
    if (protocol() == Protocol::mmexternal && !output_.empty()) {
      throw UsageError("--rsyslog mmexternal hands the JSON back to rsyslog; drop -o, or use omprog");
    }
    if (protocol() != Protocol::filter && is_standard_output(failed_)) {
      throw UsageError("under --rsyslog, standard output carries the replies; give --failed a file");
    }
    if (!is_standard_output(failed_) && is_same_file(failed_, output_)) {
      throw UsageError("-o and --failed name the same file; give each its own");
    }
  }

  void tell_of_failures(const normalise::Result& result) const {
    if (!failed_.empty()) {
      print_notice(
          fmt::format("{} of {} lines could not be read; see {}", result.failures, result.messages, failed_));
    }
    // A redirected standard error may be all that keeps the unreadable lines.
    if (result.failures == result.messages && (!failed_.empty() || ::isatty(STDERR_FILENO) != 0)) {
      print_notice(
          "no line is from Torque, PBS, Lmod, Snoopy or Shorewall; for sacct's output, use "
          "spent jobs FILE --list --format ndjson");
    }
  }

  std::vector<std::string> paths_;
  std::string output_;
  std::string failed_;
  std::string config_;
  std::string module_;
  std::size_t threads_ = 0;
};

}  // namespace

void add_normalise_commands(Commands& commands) { commands.push_back(std::make_unique<NormaliseCommand>()); }

}  // namespace spent::cli
