#include "base/output.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <utility>

#include "base/diagnostics.h"
#include "base/pager.h"

namespace spent {
namespace {

std::atomic<const char*> unfinished_file = nullptr;

void forget_unfinished(const std::string& temporary) {
  const char* mine = temporary.c_str();
  unfinished_file.compare_exchange_strong(mine, nullptr);
}

}  // namespace

Output::Output() = default;

Output::Output(int descriptor, std::string name, std::string temporary, bool owned, bool paged)
    : descriptor_(descriptor),
      pager_(paged ? Pager::for_standard_output() : nullptr),
      name_(std::move(name)),
      temporary_(std::move(temporary)),
      owned_(owned) {
  if (!temporary_.empty()) unfinished_file = temporary_.c_str();
}

Output Output::standard_output() { return {STDOUT_FILENO, "standard output", "", false, true}; }
Output Output::standard_error() { return {STDERR_FILENO, "standard error", "", false}; }

Output Output::file(const std::string& path, const OutputKind& kind, const std::vector<std::string>& inputs) {
  if (path == "-" || path == "/dev/stdout") return {STDOUT_FILENO, "standard output", "", false};
  require_not_input(path, inputs);
  require_replaceable(path, kind);
  return file(path);
}

Output Output::file(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  struct stat existing {};
  const bool exists = ::stat(path.c_str(), &existing) == 0;
  if (exists && !S_ISREG(existing.st_mode)) {  // A device or a pipe cannot be renamed over.
    const int descriptor = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor < 0) fail_with_errno(path + ": cannot write");
    return {descriptor, path, "", true};
  }

  static std::atomic<unsigned> serial = 0;
  const fs::path target = fs::is_symlink(path, ignored) ? fs::weakly_canonical(path) : fs::path(path);
  const fs::path temporary = target.parent_path() / fmt::format(".spent-{}-{}.part", ::getpid(), serial++);
  const mode_t mode = exists ? existing.st_mode & 0777 : 0666;
  const int descriptor = ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor < 0) fail_with_errno(path + ": cannot write");
  return {descriptor, target, temporary, true};
}

Output::~Output() {
  if (owned_) ::close(descriptor_);
  if (temporary_.empty()) return;
  ::unlink(temporary_.c_str());
  forget_unfinished(temporary_);
}

void Output::flush() {
  if (pager_ && pager_input_ < 0) {
    if (pager_->fits(buffer_)) return;
    pager_input_ = pager_->start();
  }
  write_buffer();
}

void Output::write_buffer() {
  if (descriptor_ < 0) return;
  for (std::string_view rest = buffer_; !rest.empty();) {
    const ssize_t count = ::write(pager_input_ < 0 ? descriptor_ : pager_input_, rest.data(), rest.size());
    if (count >= 0) {
      rest.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno == EPIPE) {
      throw ClosedPipe(name_ + ": the pipe was closed");
    } else if (errno != EINTR) {
      fail_with_errno(name_ + ": cannot write");
    }
  }
  buffer_.clear();
}

void Output::finish() {
  flush();
  write_buffer();
  pager_.reset();
  pager_input_ = -1;
  // A network file system may report a full disk only on closing.
  if (std::exchange(owned_, false) && ::close(descriptor_) != 0) fail_with_errno(name_ + ": cannot write");
  if (temporary_.empty()) return;
  if (::rename(temporary_.c_str(), name_.c_str()) != 0) fail_with_errno(name_ + ": cannot write");
  forget_unfinished(temporary_);
  temporary_.clear();
}

void remove_unfinished_output() {
  if (const char* path = unfinished_file) ::unlink(path);
}

}  // namespace spent
