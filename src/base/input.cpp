#include "base/input.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "base/decoding.h"
#include "base/diagnostics.h"
#include "base/limits.h"
#include "base/lines.h"
#include "base/replay.h"

namespace spent {
namespace {

struct OpenFile {
  explicit OpenFile(int number) : descriptor(number) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() { ::close(descriptor); }

  /// Only a regular file has one.
  std::optional<std::uint64_t> size() const {
    struct stat status {};
    if (::fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    return status.st_size;
  }

  int descriptor;
};

class FileSource final : public ByteSource {
 public:
  FileSource(std::shared_ptr<const OpenFile> file, std::string name, Input::Progress progress)
      : file_(std::move(file)),
        name_(std::move(name)),
        progress_(std::move(progress)),
        size_(file_->size()) {}

  std::size_t read(char* into, std::size_t size) override {
    if (ended_ || size == 0) return 0;
    ssize_t count = 0;
    while ((count = ::read(file_->descriptor, into, size)) < 0) {
      if (errno != EINTR) fail_with_errno(name_ + ": cannot read");
    }
    done_ += static_cast<std::uint64_t>(count);
    if (progress_) progress_(done_, size_);
    ended_ = count == 0;
    if (ended_ && file_->size() < size_) {
      fail_on(name_, "the file shrank while it was being read; wait until its writer has finished");
    }
    return static_cast<std::size_t>(count);
  }

 private:
  std::shared_ptr<const OpenFile> file_;
  std::string name_;
  Input::Progress progress_;
  std::optional<std::uint64_t> size_;
  std::uint64_t done_ = 0;
  bool ended_ = false;
};

class MemorySource final : public ByteSource {
 public:
  explicit MemorySource(std::string_view bytes) : rest_(bytes) {}

  std::size_t read(char* into, std::size_t size) override {
    const std::size_t count = rest_.copy(into, size);
    rest_.remove_prefix(count);
    return count;
  }

 private:
  std::string_view rest_;
};

}  // namespace

Input Input::open(const std::string& path, Progress progress) {
  const bool piped = path == "-";
  const std::string name = piped ? "<stdin>" : path;
  const int descriptor =
      piped ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail_with_errno(name + ": cannot open");
  const auto file = std::make_shared<const OpenFile>(descriptor);
  const off_t start = file->size() ? ::lseek(descriptor, 0, SEEK_CUR) : -1;
  if (start < 0) return {std::make_unique<FileSource>(file, name, std::move(progress)), name};
  auto opener = [file, start, name, progress = std::move(progress)]() mutable {
    if (::lseek(file->descriptor, start, SEEK_SET) < 0) fail_with_errno(name + ": cannot read");
    // A second pass reports no progress, or the file's bytes would count twice.
    return std::make_unique<FileSource>(file, name, std::exchange(progress, {}));
  };
  return {std::move(opener), name};
}

Input Input::from_bytes(std::string_view bytes, std::string name) {
  return {[bytes] { return std::make_unique<MemorySource>(bytes); }, std::move(name)};
}

Input::Input(Opener opener, std::string name)
    : opener_(std::move(opener)), source_(opener_()), name_(std::move(name)) {}

Input::Input(std::unique_ptr<ByteSource> raw, std::string name)
    : source_(std::move(raw)), name_(std::move(name)) {}

ByteSource& Input::decoded() {
  if (!decoding_) {
    decoding_ = true;
    // If decoding throws, the input is left at its end.
    std::unique_ptr<ByteSource> raw = std::exchange(source_, std::make_unique<MemorySource>(""));
    source_ = decode(std::move(raw), name_);
  }
  return *source_;
}

std::string_view Input::peek(std::size_t size) {
  std::size_t have = peeked_.size() - peeked_start_;
  if (have < size) {
    peeked_.erase(0, std::exchange(peeked_start_, 0));
    for (std::size_t count = 1; count > 0 && have < size; have += count) {
      // In steps, or a small file would cost as much as the most that may be asked for.
      constexpr std::size_t kFirstStep = 64 << 10;
      if (have == peeked_.size()) peeked_.resize(std::min(size, std::max(2 * have, kFirstStep)));
      count = decoded().read(peeked_.data() + have, peeked_.size() - have);
    }
    peeked_.resize(have);
  }
  return std::string_view(peeked_).substr(peeked_start_, size);
}

void Input::skip(std::size_t size) {
  const std::string_view skipped = std::string_view(peeked_).substr(peeked_start_, size);
  first_line_ += count_newlines(skipped);
  peeked_start_ += skipped.size();
  skipped_ += skipped.size();
}

std::size_t Input::read(char* into, std::size_t size) {
  if (peeked_start_ == peeked_.size()) return decoded().read(into, size);
  const std::size_t count = peeked_.copy(into, size, peeked_start_);
  peeked_start_ += count;
  return count;
}

std::size_t Input::fill(char* into, std::size_t size) {
  std::size_t have = 0;
  while (const std::size_t count = have < size ? read(into + have, size - have) : 0) have += count;
  return have;
}

std::string_view Input::fault_at_end() const {
  if (cut_short()) return "the compressed data is truncated, so its end is missing";
  if (source_->ending() == Ending::whole) return {};
  return "other bytes follow the end of the compressed data, and were not read";
}

void Input::mark() {
  if (opener_) return;
  decoded();
  source_ = std::make_unique<ReplaySource>(std::move(source_),
                                           std::string_view(peeked_).substr(peeked_start_), name_);
}

void Input::rewind() {
  std::string().swap(peeked_);
  peeked_start_ = 0;
  if (!opener_) return dynamic_cast<ReplaySource&>(*source_).replay();
  source_ = opener_();
  decoding_ = false;
  peeked_start_ = peek(skipped_).size();
}

std::string Input::read_all() {
  constexpr std::size_t kStep = 64 << 10;
  std::string bytes;
  for (std::size_t count = kStep; count == kStep;) {
    const std::size_t before = bytes.size();
    if (before >= limits::kWholeFileBytes) {
      fail_on(name_, fmt::format("beyond the limit of {} MiB for this format",
                                 limits::kWholeFileBytes / limits::kMiB));
    }
    bytes.resize(before + kStep);
    count = fill(bytes.data() + before, kStep);
    bytes.resize(before + count);
  }
  return bytes;
}

}  // namespace spent
