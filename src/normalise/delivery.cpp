#include "normalise/delivery.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <ctime>

#include "normalise/own_files.h"
#include "normalise/signals.h"

namespace spent::normalise {
namespace {

bool errors_join_output_pipe() {
  struct stat output {};
  struct stat errors {};
  return ::fstat(STDOUT_FILENO, &output) == 0 && ::fstat(STDERR_FILENO, &errors) == 0 &&
         S_ISFIFO(output.st_mode) && output.st_dev == errors.st_dev && output.st_ino == errors.st_ino;
}

void open_sink(LogSink& sink, const std::string& path, Protocol protocol) {
  if (const std::optional<int> descriptor = standard_descriptor(path)) return sink.use(*descriptor);
  // rsyslog starts the program anew after a failure, and what the last one wrote must stay.
  sink.open(path, protocol == Protocol::filter ? LogSink::Mode::replace : LogSink::Mode::append);
}

}  // namespace

Delivery::Delivery(const Settings& settings, std::uint64_t frequency)
    : protocol_(settings.protocol),
      frequency_(frequency),
      notify_(settings.notify),
      may_comment_(protocol_ == Protocol::filter || !errors_join_output_pipe()),
      output_(json_lines_kind()),
      failed_(failed_lines_kind()) {
  open_sink(output_, settings.output.empty() ? "-" : settings.output, protocol_);
  if (!settings.failed.empty()) {
    open_sink(failed_, settings.failed, protocol_);
  } else if (may_comment_) {
    failed_.use(STDERR_FILENO);
  }
  if (protocol_ != Protocol::omprog) return;
  confirmations_.use(STDOUT_FILENO);
  confirmations_.write("OK\n");
}

void Delivery::deliver(const Batch& batch) {
  {
    const std::scoped_lock lock(files_mutex_);
    reopen_if_asked();
    failed_.write(batch.failed());  // First, since under mmexternal the output is the confirmation.
    output_.write(batch.json());
  }
  if (protocol_ == Protocol::omprog) confirm(batch);
  count(batch);
}

void Delivery::attend_to_hangup() {
  if (!hangup_pending()) return;
  const std::scoped_lock lock(files_mutex_);
  reopen_if_asked();
}

void Delivery::reopen_if_asked() {
  if (!take_hangup()) return;
  output_.reopen();
  failed_.reopen();
}

/// A deferred message is written already, so it is safe even if rsyslog never sends its transaction again.
void Delivery::confirm(const Batch& batch) {
  std::string replies;
  for (const Outcome outcome : batch.outcomes()) {
    const bool is_mark = outcome == Outcome::begin_transaction || outcome == Outcome::commit_transaction;
    if (is_mark) in_transaction_ = outcome == Outcome::begin_transaction;
    replies += in_transaction_ && !is_mark ? "DEFER_COMMIT\n" : "OK\n";
  }
  confirmations_.write(replies);
}

void Delivery::count(const Batch& batch) {
  for (const Outcome outcome : batch.outcomes()) {
    if (outcome != Outcome::converted && outcome != Outcome::failed) continue;
    ++(outcome == Outcome::converted ? converted_ : failures_);
    if (frequency_ == 0 || messages() % frequency_ != 0 || !may_comment_) continue;
    notify_(fmt::format("{} - message count: {:10} (success: {:10}, fail: {:10})", std::time(nullptr),
                        messages(), converted_, failures_));
  }
}

void Delivery::finish() {
  output_.close();
  failed_.close();
}

}  // namespace spent::normalise
