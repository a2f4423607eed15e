#pragma once

#include <cstdint>
#include <mutex>
#include <string>

#include "cli/normalise/batch.h"
#include "cli/normalise/log_sink.h"

namespace spent::cli::normalise {

/// Everything that leaves the process: the two outputs, rsyslog's confirmations and the counts.
class Delivery {
 public:
  struct Settings {
    Protocol protocol = Protocol::filter;
    std::string output;  ///< Empty or "-" for standard output.
    std::string failed;  ///< Empty for standard error.
    std::uint64_t frequency = 0;
  };

  /// Opens the outputs, and then tells omprog that it may start.
  explicit Delivery(const Settings& settings);

  /// Writes the batch, and only then confirms it.
  void deliver(const Batch& batch);
  /// Reopens the files if a SIGHUP has asked for it. Any thread may call it.
  void attend_to_hangup();
  void finish();

  /// False when standard error is the pipe that rsyslog reads replies from, as mmexternal arranges.
  bool may_comment() const { return may_comment_; }
  std::uint64_t messages() const { return converted_ + failures_; }
  std::uint64_t failures() const { return failures_; }

 private:
  void reopen_if_asked();
  void confirm(const Batch& batch);
  void count(const Batch& batch);

  Protocol protocol_;
  std::uint64_t frequency_;
  bool may_comment_;

  std::mutex files_mutex_;
  LogSink output_;
  LogSink failed_;
  LogSink confirmations_;
  bool in_transaction_ = false;
  std::uint64_t converted_ = 0;
  std::uint64_t failures_ = 0;
};

}  // namespace spent::cli::normalise
