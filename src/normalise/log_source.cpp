#include "normalise/log_source.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/diagnostics.h"
#include "normalise/signals.h"

namespace spent::normalise {
namespace {

constexpr std::chrono::seconds kWaitForRestOfLine{1};

}  // namespace

// Without O_NONBLOCK, opening a named pipe would wait for its writer, deaf to signals.
LogSource::LogSource(const std::string& path, std::function<void()> on_wake)
    : name_(path == "-" ? "<stdin>" : path),
      on_wake_(std::move(on_wake)),
      descriptor_(path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (descriptor_ < 0) fail_with_errno(name_ + ": cannot open");
  struct stat status {};
  regular_ = ::fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode);
}

LogSource::~LogSource() { ::close(descriptor_); }

std::size_t LogSource::read(char* into, std::size_t size) {
  while (!ended_ && size > 0) {
    on_wake_();
    if (stop_signal() != 0) return read_after_stop(into, size);
    std::array<pollfd, 2> waits = {{{descriptor_, POLLIN, 0}, {wake_descriptor(), POLLIN, 0}}};
    if (::poll(waits.data(), waits.size(), -1) < 0 && errno != EINTR)
      fail_with_errno(name_ + ": cannot read");
    if (waits[1].revents != 0) {
      clear_wake();
    } else if (const std::size_t count = waits[0].revents != 0 ? read_ready(into, size) : 0) {
      return count;
    }
  }
  return 0;
}

std::size_t LogSource::read_ready(char* into, std::size_t size) {
  const ssize_t count = ::read(descriptor_, into, size);
  if (count < 0 && errno != EINTR && errno != EAGAIN) fail_with_errno(name_ + ": cannot read");
  ended_ = count == 0;
  if (count <= 0) return 0;
  inside_line_ = into[count - 1] != '\n';
  return static_cast<std::size_t>(count);
}

std::size_t LogSource::read_after_stop(char* into, std::size_t size) {
  if (regular_) throw Interrupted();
  if (int held = 0; !deadline_) {
    if (::ioctl(descriptor_, FIONREAD, &held) == 0) owed_ = static_cast<std::size_t>(held);
    deadline_ = Clock::now() + kWaitForRestOfLine;
  }
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(*deadline_ - Clock::now()).count();
  pollfd wait{descriptor_, POLLIN, 0};
  // Past what is owed it goes byte by byte, so as to take nothing of the next line.
  const bool more = owed_ > 0 || (inside_line_ && left > 0);
  const bool ready = more && ::poll(&wait, 1, owed_ > 0 ? 0 : static_cast<int>(left)) > 0;
  const std::size_t count = ready ? read_ready(into, std::clamp<std::size_t>(owed_, 1, size)) : 0;
  if (owed_ > 0) deadline_ = Clock::now() + kWaitForRestOfLine;
  owed_ -= std::min(owed_, count);
  ended_ = count == 0;
  return count;
}

}  // namespace spent::normalise
