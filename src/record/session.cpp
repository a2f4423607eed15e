#include "record/session.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstdlib>

#include "base/compression.h"
#include "base/limits.h"
#include "base/text.h"
#include "record/files.h"

namespace spent::record {
namespace {

/// The first doubling comes after this much CPU time in the whole job, and each next after twice as much.
constexpr double kCpuAtFullRate = 1000 * kSecond;
constexpr unsigned kGreatestSlowdown = 128;
constexpr std::size_t kLargestPlainFile = 4 * limits::kMiB;

template <class Clock>
double microseconds() {
  return std::floor(std::chrono::duration<double, std::micro>(Clock::now().time_since_epoch()).count());
}

}  // namespace

Session::Session(Folder& folder, const Allocation& allocation, SourceKeeper& sources,
                 std::optional<double> interval)
    : folder(folder), allocation(allocation), sources(sources), chosen_interval_(interval) {
  std::error_code ignored;
  for (const std::filesystem::path& parent : {std::filesystem::temp_directory_path(ignored), folder.root()}) {
    std::string name = std::filesystem::absolute(parent / ".spent-XXXXXX");
    if (parent.empty() || ::mkdtemp(name.data()) == nullptr) continue;
    spool_ = name;
    return;
  }
  fail_with_errno(visible(folder.name()) + ": cannot write there");
}

Session::~Session() {
  std::error_code ignored;
  std::filesystem::remove_all(spool_, ignored);
}

void Session::start_clock() {
  epoch_ = microseconds<std::chrono::system_clock>();
  origin_ = microseconds<std::chrono::steady_clock>();
}

double Session::now() const { return microseconds<std::chrono::steady_clock>() - origin_; }

std::unique_ptr<Helper> Session::start(const Words& command, const Helper::Streams& streams) {
  auto helper = std::make_unique<Helper>(command, streams);
  tree.ignore(helper->id());
  return helper;
}

int Session::slowdown() const {
  if (chosen_interval_) return 1;
  const double stages = 1 + tree.cpu() * static_cast<double>(allocation.tasks) / kCpuAtFullRate;
  return static_cast<int>(std::bit_floor(static_cast<unsigned>(std::min<double>(stages, kGreatestSlowdown))));
}

std::string Session::new_path(std::string_view name, std::string_view extension) {
  const int number = ++names_[std::string(name)];
  return folder.own(number == 1 ? fmt::format("{}{}", name, extension)
                                : fmt::format("{}-{}{}", name, number, extension));
}

void Session::list(const formats::recording::StackFile& file) {
  journal.stacks(file);
  folder.manifest.profiles.push_back(file.path);
  profilers.insert(file.profiler);
}

void Session::keep(const std::filesystem::path& spooled, formats::recording::StackFile file) {
  std::string bytes = bytes_of(spooled);
  std::filesystem::remove(spooled);
  if (bytes.empty()) return;
  if (slowdown() > 1 || bytes.size() * allocation.tasks > kLargestPlainFile) {
    bytes = gzip(bytes, 3);
    file.path += ".gz";
  }
  write_bytes(folder.root() / file.path, bytes);
  list(file);
}

void Session::note(const std::string& text) {
  std::vector<std::string>& notes = folder.manifest.notes;
  if (std::ranges::find(notes, text) == notes.end()) notes.push_back(text);
}

void Session::flush_journal() { append_bytes(folder.root() / folder.manifest.usage, journal.take()); }

}  // namespace spent::record
