#include "base/input.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "base/decoding.h"
#include "base/diagnostics.h"
#include "base/limits.h"
#include "base/lines.h"

namespace spent {
namespace {

class FileSource final : public ByteSource {
 public:
  FileSource(int descriptor, std::string name, Input::Progress progress)
      : descriptor_(descriptor), name_(std::move(name)), progress_(std::move(progress)), size_(size_now()) {}
  FileSource(const FileSource&) = delete;
  FileSource& operator=(const FileSource&) = delete;
  ~FileSource() override { ::close(descriptor_); }

  std::size_t read(char* into, std::size_t size) override {
    if (ended_ || size == 0) return 0;
    ssize_t count = 0;
    while ((count = ::read(descriptor_, into, size)) < 0) {
      if (errno != EINTR) fail_with_errno(name_ + ": cannot read");
    }
    done_ += static_cast<std::uint64_t>(count);
    if (progress_) progress_(done_, size_);
    ended_ = count == 0;
    if (ended_ && size_now() < size_) {
      throw Error(name_ + ": the file shrank while it was being read; wait until its writer has finished");
    }
    return static_cast<std::size_t>(count);
  }

 private:
  std::optional<std::uint64_t> size_now() const {
    struct stat status {};
    if (::fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    return status.st_size;
  }

  int descriptor_;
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
  return {std::make_unique<FileSource>(descriptor, name, std::move(progress)), name};
}

Input Input::from_bytes(std::string_view bytes, std::string name) {
  return {std::make_unique<MemorySource>(bytes), std::move(name)};
}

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
    peeked_.resize(size);
    while (const std::size_t count = have < size ? decoded().read(peeked_.data() + have, size - have) : 0) {
      have += count;
    }
    peeked_.resize(have);
  }
  return std::string_view(peeked_).substr(peeked_start_, size);
}

void Input::skip(std::size_t size) {
  const std::string_view skipped = std::string_view(peeked_).substr(peeked_start_, size);
  first_line_ += count_newlines(skipped);
  peeked_start_ += skipped.size();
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

std::string Input::read_all() {
  constexpr std::size_t kStep = 64 << 10;
  std::string bytes;
  for (std::size_t count = kStep; count == kStep;) {
    const std::size_t before = bytes.size();
    if (before >= limits::kWholeFileBytes) {
      throw Error(fmt::format("{}: beyond the limit of {} MiB for this format", name_,
                              limits::kWholeFileBytes / limits::kMiB));
    }
    bytes.resize(before + kStep);
    count = fill(bytes.data() + before, kStep);
    bytes.resize(before + count);
  }
  return bytes;
}

}  // namespace spent
