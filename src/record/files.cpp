#include "record/files.h"

#include <absl/cleanup/cleanup.h>
#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "base/diagnostics.h"
#include "base/output.h"
#include "base/scan.h"
#include "base/text.h"

namespace spent::record {
namespace {

std::string rest_of(int descriptor) {
  std::string bytes;
  std::array<char, 16 << 10> block;  // NOLINT(cppcoreguidelines-pro-type-member-init): read() fills it.
  for (ssize_t size = 0; (size = TEMP_FAILURE_RETRY(::read(descriptor, block.data(), block.size()))) > 0;)
    bytes.append(block.data(), size);
  return bytes;
}

}  // namespace

std::string bytes_of(const std::filesystem::path& file) {
  const int descriptor = ::open(file.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return "";
  const absl::Cleanup close = [&] { ::close(descriptor); };
  return rest_of(descriptor);
}

void write_bytes(const std::filesystem::path& file, std::string_view bytes) {
  Output out = Output::file(file);
  out.write(bytes);
  out.finish();
}

void append_bytes(const std::filesystem::path& file, std::string_view bytes) {
  if (bytes.empty()) return;
  const int descriptor = ::open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (descriptor < 0) fail_with_errno(visible(file.native()) + ": cannot write it");
  const absl::Cleanup close = [&] { ::close(descriptor); };
  while (!bytes.empty()) {
    const ssize_t size = TEMP_FAILURE_RETRY(::write(descriptor, bytes.data(), bytes.size()));
    if (size < 0) fail_with_errno(visible(file.native()) + ": cannot write it");
    bytes.remove_prefix(size);
  }
}

std::vector<int> numbered_entries(const std::string& folder) {
  std::vector<int> numbers;
  DIR* entries = ::opendir(folder.c_str());
  if (entries == nullptr) return numbers;
  while (const dirent* entry = ::readdir(entries)) {
    if (const std::optional<int> number = parse_integer<int>(entry->d_name)) numbers.push_back(*number);
  }
  ::closedir(entries);
  return numbers;
}

std::string Tail::take_lines() {
  const int descriptor = ::open(file_.c_str(), O_RDWR | O_CLOEXEC);
  if (descriptor < 0) return "";
  const absl::Cleanup close = [&] { ::close(descriptor); };
  ::lseek(descriptor, taken_, SEEK_SET);
  std::string lines = rest_of(descriptor);
  lines.resize(lines.rfind('\n') + 1);
  taken_ += static_cast<std::int64_t>(lines.size());
  if (!lines.empty()) ::fallocate(descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, taken_);
  return lines;
}

}  // namespace spent::record
