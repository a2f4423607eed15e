#include "normalise/log_sink.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <utility>

#include "base/chunks.h"
#include "base/diagnostics.h"
#include "base/output.h"
#include "base/scan.h"
#include "base/text.h"
#include "normalise/normalise.h"

namespace spent::normalise {

namespace {

/// Just past the file's last LF; 0 if it has none, and `size` if it cannot be read.
off_t end_of_whole_lines(const std::string& path, off_t size) {
  std::ifstream file(path);
  std::string block;
  for (off_t end = size; end > 0; end -= std::ssize(block)) {
    block.resize(static_cast<std::size_t>(std::min<off_t>(end, 64 << 10)));
    const off_t start = end - std::ssize(block);
    if (!file.seekg(start).read(block.data(), std::ssize(block))) return size;
    if (const std::size_t whole = whole_lines(block)) return start + static_cast<off_t>(whole);
  }
  return 0;
}

std::string visible_lines(std::string_view lines) {
  std::string shown;
  while (!lines.empty()) {
    const bool ends = contains(lines, "\n");
    shown += visible(take_until(lines, '\n')) + (ends ? "\n" : "");
  }
  return shown;
}

/// Where a file system has no locks, writing goes on without.
class FileLock {
 public:
  explicit FileLock(int descriptor) : descriptor_(descriptor) { ::flock(descriptor_, LOCK_EX); }
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock() { ::flock(descriptor_, LOCK_UN); }

 private:
  int descriptor_;
};

}  // namespace

std::optional<int> standard_descriptor(std::string_view path) {
  if (is_standard_output(path)) return STDOUT_FILENO;
  return path == "/dev/stderr" ? std::optional(STDERR_FILENO) : std::nullopt;
}

LogSink::~LogSink() {
  if (owned_) ::close(descriptor_);
}

void LogSink::use(int descriptor) {
  descriptor_ = descriptor;
  name_ = descriptor == STDOUT_FILENO ? "standard output" : "standard error";
  terminal_ = ::isatty(descriptor) != 0;
  // As after a shell's >>.
  if (kind_.fits && descriptor == STDOUT_FILENO && (::fcntl(descriptor, F_GETFL) & O_APPEND) != 0)
    drop_unfinished_line();
}

void LogSink::open(const std::string& path, Mode mode) {
  close();
  name_ = path;
  const int flags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | (mode == Mode::replace ? O_TRUNC : 0);
  descriptor_ = ::open(name_.c_str(), flags, 0666);
  if (descriptor_ < 0) fail_with_errno(name_ + ": cannot write");
  owned_ = true;
  terminal_ = ::isatty(descriptor_) != 0;
  shared_ = mode == Mode::append;
  if (!shared_) return;
  const FileLock lock(descriptor_);
  drop_unfinished_line();
}

void LogSink::reopen() {
  if (owned_) open(name_, Mode::append);
}

/// A writer that was killed may have left half a line. It never confirmed that message, which comes again.
void LogSink::drop_unfinished_line() {
  struct stat status {};
  if (::fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == known_end_) return;
  const std::string path = "/proc/self/fd/" + std::to_string(descriptor_);
  const off_t whole = end_of_whole_lines(path, status.st_size);
  if (whole == status.st_size) return;
  if (!is_replaceable(path, kind_) || ::ftruncate(descriptor_, whole) != 0) write_all("\n");
}

void LogSink::write(std::string_view lines) {
  if (descriptor_ < 0 || lines.empty()) return;
  if (terminal_) return write_all(visible_lines(lines));
  if (!shared_) return write_all(lines);
  // Without the lock, another copy's write in progress would look like half a line.
  const FileLock lock(descriptor_);
  drop_unfinished_line();
  write_all(lines);
  known_end_ = ::lseek(descriptor_, 0, SEEK_CUR);
}

void LogSink::write_all(std::string_view lines) {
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

}  // namespace spent::normalise
