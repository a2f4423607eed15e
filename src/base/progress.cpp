#include "base/progress.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <tuple>
#include <utility>

#include "base/environment.h"
#include "base/text.h"
#include "base/units.h"

namespace spent {
namespace {

constexpr std::chrono::milliseconds kQuietAtFirst{500};
constexpr std::chrono::milliseconds kBetweenDraws{100};

std::atomic<int> progress_terminal = -1;
std::atomic<bool> progress_showing = false;

/// There is nowhere to report a failure.
void write_to_terminal(std::string_view text) {
  std::ignore = ::write(progress_terminal, text.data(), text.size());
}

bool is_in_background() {
  const pid_t foreground = tcgetpgrp(progress_terminal);
  return foreground > 0 && foreground != getpgrp();
}

/// A line that wraps could not be wiped.
std::size_t room_in_line() {
  winsize size{};
  return ioctl(progress_terminal, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col - 1 : 79;
}

std::string part_of(const std::string& part, const std::string& whole, double fraction) {
  return fmt::format("{} of {} ({}%)", part, whole, static_cast<int>(100 * std::min(fraction, 1.0)));
}

}  // namespace

void show_progress_on(int descriptor) {
  progress_terminal = isatty(descriptor) == 1 && variable("TERM") != "dumb" ? descriptor : -1;
}

void wipe_progress() {
  if (progress_showing.exchange(false)) write_to_terminal("\r\x1b[K");
}

Progress::Progress(std::string action, Clock::time_point started)
    : action_(std::move(action)), due_(started + kQuietAtFirst) {}

void Progress::expect(std::uint64_t steps, std::string noun) {
  steps_ = steps;
  noun_ = std::move(noun);
}

void Progress::step() {
  ++steps_done_;
  draw_if_due();
}

Input::Progress Progress::of_files() {
  return [this](std::uint64_t done, std::optional<std::uint64_t> size) {
    if (done < bytes_done_ || size != bytes_) earlier_files_ += bytes_done_;
    bytes_done_ = done;
    bytes_ = size;
    draw_if_due();
  };
}

std::string Progress::text() const {
  const auto read = static_cast<double>(earlier_files_ + bytes_done_);
  const std::string bytes = format_quantity(read, unit::kBytes);
  if (steps_ > 1) {
    const std::string steps =
        part_of(format_count(steps_done_), count_of(steps_, noun_), share(steps_done_, steps_));
    return fmt::format("{}: {}{}", action_, steps, read > 0 ? ", " + bytes : "");
  }
  if (read == 0) return action_;
  if (!bytes_ || earlier_files_ > 0) return fmt::format("{}: {}", action_, bytes);
  return fmt::format("{}: {}", action_,
                     part_of(bytes, format_quantity(*bytes_, unit::kBytes), share(read, *bytes_)));
}

void Progress::draw_if_due() {
  if (progress_terminal < 0 || Clock::now() < due_) return;
  due_ = Clock::now() + kBetweenDraws;
  if (is_in_background()) return;
  progress_showing = true;
  write_to_terminal(fmt::format("\r{}\x1b[K", elide_end(text(), room_in_line())));
}

}  // namespace spent
