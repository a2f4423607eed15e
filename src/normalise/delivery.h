#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <string_view>

#include "normalise/batch.h"
#include "normalise/log_sink.h"
#include "normalise/normalise.h"

namespace spent::normalise {

/// Everything that leaves the process: the two outputs, rsyslog's confirmations and the counts.
class Delivery {
 public:
  /// Opens the outputs, and then tells omprog that it may start. The counts are told every `frequency`
  /// messages.
  Delivery(const Settings& settings, std::uint64_t frequency);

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
  std::function<void(std::string_view)> notify_;
  bool may_comment_;

  std::mutex files_mutex_;
  LogSink output_;
  LogSink failed_;
  LogSink confirmations_;
  bool in_transaction_ = false;
  std::uint64_t converted_ = 0;
  std::uint64_t failures_ = 0;
};

}  // namespace spent::normalise
