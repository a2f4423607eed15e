#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "base/diagnostics.h"
#include "base/input.h"
#include "base/output.h"
#include "base/threads.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "cli/normalise/log_source.h"
#include "cli/normalise/signals.h"
#include "cli/normalise/stream.h"

namespace spent::cli {
namespace normalise {
namespace {

bool is_standard_output(const std::string& path) { return path == "-" || path == "/dev/stdout"; }

/// Whether writing to one would spoil the other. Devices such as /dev/null can be shared.
bool is_same_file(const std::string& first, const std::string& second) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (first.empty() || second.empty()) return false;
  if (fs::exists(first, ignored))
    return fs::is_regular_file(first, ignored) && fs::equivalent(first, second, ignored);
  return fs::absolute(first).lexically_normal() == fs::absolute(second).lexically_normal();
}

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
    check_files();
    const formats::syslog::Config config =
        config_.empty() ? formats::syslog::Config()
                        : formats::syslog::parse_config(Input::open(config_).read_all(), config_);
    catch_signals(protocol() != Protocol::filter);
    Delivery delivery({protocol(), output_, failed_, config.frequency});
    if (delivery.may_comment()) print_warnings(config.warnings);
    const bool complete = read_inputs(config.fields, delivery);
    delivery.finish();
    if (protocol() == Protocol::filter && delivery.failures() > 0) tell_of_failures(delivery);
    // SIGTERM is the ordinary end of a stream; of a file left half read, the caller must learn.
    if (!complete || stop_signal() == SIGINT) die_of_signal();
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

  /// Before any output is emptied.
  void check_files() const {
    std::vector<std::string> inputs = paths_;
    if (!config_.empty()) inputs.push_back(config_);
    for (std::string& input : inputs) {
      if (input != "-" && ::access(input.c_str(), R_OK) != 0) fail_with_errno(input + ": cannot open");
      if (input == "-") input = "/dev/stdin";
      for (const std::string& output : {output_.empty() ? "/dev/stdout" : output_, failed_}) {
        if (is_same_file(output, input)) refuse_to_overwrite_input(output);
      }
    }
  }

  void tell_of_failures(const Delivery& delivery) const {
    if (!failed_.empty()) {
      print_notice(fmt::format("{} of {} lines could not be read; see {}", delivery.failures(),
                               delivery.messages(), failed_));
    }
    // A redirected standard error may be all that keeps the unreadable lines.
    if (delivery.failures() == delivery.messages() && (!failed_.empty() || ::isatty(STDERR_FILENO) != 0)) {
      print_notice(
          "no line is from Torque, PBS, Lmod, Snoopy or Shorewall; for sacct's output, use "
          "spent jobs FILE --list --format ndjson");
    }
  }

  /// False if a signal left something unread.
  bool read_inputs(const formats::syslog::OutputFields& fields, Delivery& delivery) const {
    const StreamOptions options{protocol(), fields, threads_for(threads_)};
    try {
      for (const std::string& path : paths_) {
        if (stop_signal() != 0 && &path != paths_.data()) return false;
        const std::vector<Warning> warnings = normalise_stream(path, options, delivery);
        if (delivery.may_comment()) print_warnings(warnings);
      }
    } catch (const Interrupted&) {
      return false;
    }
    return true;
  }

  std::vector<std::string> paths_;
  std::string output_;
  std::string failed_;
  std::string config_;
  std::string module_;
  std::size_t threads_ = 0;
};

}  // namespace
}  // namespace normalise

void add_normalise_commands(Commands& commands) {
  commands.push_back(std::make_unique<normalise::NormaliseCommand>());
}

}  // namespace spent::cli
