#include "cli/normalise/log_sink.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <utility>

#include "base/chunks.h"
#include "base/diagnostics.h"
#include "base/output.h"

namespace spent::cli::normalise {

LogSink::~LogSink() {
  if (owned_) ::close(descriptor_);
}

void LogSink::use(int descriptor) {
  descriptor_ = descriptor;
  name_ = descriptor == STDOUT_FILENO ? "standard output" : "standard error";
}

void LogSink::open(const std::string& path, Mode mode) {
  close();
  name_ = path;
  const int flags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | (mode == Mode::replace ? O_TRUNC : 0);
  descriptor_ = ::open(name_.c_str(), flags, 0666);
  if (descriptor_ < 0) fail_with_errno(name_ + ": cannot write");
  owned_ = true;
  end_last_line();
}

void LogSink::reopen() {
  if (owned_) open(name_, Mode::append);
}

/// A writer that was killed may have left half a line, which must not swallow the next.
void LogSink::end_last_line() {
  struct stat status {};
  if (::fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0) return;
  char last = 0;
  if (std::ifstream(name_).seekg(-1, std::ios::end).get(last) && last != '\n') write("\n");
}

void LogSink::write(std::string_view lines) {
  if (descriptor_ < 0) return;
  for (std::size_t done = 0; done < lines.size();) {
    const ssize_t count = ::write(descriptor_, lines.data() + done, lines.size() - done);
    if (count >= 0) {
      done += static_cast<std::size_t>(count);
    } else if (errno == EAGAIN) {
      pollfd wait{descriptor_, POLLOUT, 0};
      ::poll(&wait, 1, -1);
    } else if (errno == EPIPE && descriptor_ == STDOUT_FILENO) {
      throw ClosedPipe(name_ + ": the pipe was closed");
    } else if (errno != EINTR) {
      fail_after(lines.substr(0, done));
    }
  }
}

void LogSink::fail_after(std::string_view written) const {
  const int cause = errno;
  const auto partial = static_cast<off_t>(written.size() - whole_lines(written));
  struct stat status {};
  // Unless another writer has added to the file since.
  if (partial > 0 && ::fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode) &&
      ::lseek(descriptor_, 0, SEEK_CUR) == status.st_size &&
      ::ftruncate(descriptor_, status.st_size - partial) == 0) {
    ::lseek(descriptor_, 0, SEEK_END);
  }
  errno = cause;
  fail_with_errno(name_ + ": cannot write");
}

void LogSink::close() {
  // A network file system may report a full disk only on closing.
  if (std::exchange(owned_, false) && ::close(descriptor_) != 0) fail_with_errno(name_ + ": cannot write");
}

}  // namespace spent::cli::normalise
