#include "record/folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <ctime>
#include <random>
#include <thread>

#include "base/environment.h"
#include "base/remedy.h"
#include "base/text.h"
#include "jobs/calendar.h"
#include "record/files.h"

namespace spent::record {

namespace fs = std::filesystem;
using formats::recording::kManifestName;
using formats::recording::kSourcesFolder;

Folder::Folder(const std::string& name, const Allocation& allocation) {
  if (!name.empty()) {
    if (enter(name, allocation)) return;
    fail_on(name, with_remedy("it is neither empty nor a recording of this job, and a recording never "
                              "overwrites anything",
                              Remedy::name_other_output));
  }
  const std::string outer = variable(kRecordingVariable);
  const bool launched = allocation.tasks > 1 || !variable("SLURM_STEP_ID").empty();
  if (std::error_code ignored; launched && fs::exists(fs::path(outer) / kManifestName, ignored) &&
                               !outer.empty() && enter(outer, allocation))
    return;
  const std::string stem = allocation.shared_name.empty()
                               ? jobs::Calendar().format(std::time(nullptr), "spent-%Y%m%d-%H%M%S")
                               : "spent-" + std::string(base_name(allocation.shared_name));
  const Allocation joining = allocation.shared_name.empty() ? Allocation() : allocation;
  for (int attempt = 1; !enter(attempt == 1 ? stem : fmt::format("{}-{}", stem, attempt), joining);)
    ++attempt;
}

bool Folder::enter(const std::string& name, const Allocation& allocation) {
  name_ = name;
  root_ = fs::absolute(name);
  std::error_code error;
  if (fs::exists(root_, error) && !fs::is_directory(root_, error)) return false;
  fs::create_directories(root_, error);
  require(error);
  if (claim()) return true;
  if (!belongs_to(allocation)) return false;
  const std::string rank = allocation.rank ? fmt::format("rank{}-", *allocation.rank) : "";
  do {
    own_ = fs::path(formats::recording::kTasksFolder) / fmt::format("{}{:08x}", rank, std::random_device()());
  } while (!fs::create_directories(root_ / own_, error) && !error);
  require(error);
  return true;
}

/// Of the tasks that start at once, on whatever hosts, only one can create the manifest.
bool Folder::claim() const {
  if (std::error_code ignored; !fs::is_empty(root_, ignored)) return false;
  const int descriptor =
      ::open((root_ / kManifestName).c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0 && errno == EEXIST) return false;
  if (descriptor < 0) require({errno, std::generic_category()});
  ::close(descriptor);
  return true;
}

bool Folder::belongs_to(const Allocation& allocation) const {
  std::error_code ignored;
  if (allocation.family.empty() || !fs::exists(root_ / kManifestName, ignored)) return false;
  if (fs::equivalent(root_, variable(kRecordingVariable), ignored)) return true;
  // Its owner may not have filled it yet.
  for (int waits = 0; bytes_of(root_ / kManifestName).empty(); ++waits) {
    if (waits == 1000)
      throw NoRoom(visible(name_) + ": the task that made the recording has written nothing");
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  const std::optional<formats::recording::Manifest> first = formats::recording::read_manifest(root_);
  return first && member(first->task, "family") == Value(allocation.family);
}

void Folder::require(const std::error_code& error) const {
  if (!error) return;
  const std::string text = visible(name_) + ": cannot make the recording's folder: " + error.message();
  if (error.value() == ENOSPC || error.value() == EDQUOT) throw NoRoom(text);
  throw Error(text);
}

void Folder::save_source(const std::string& name, std::string_view bytes) {
  // The checksum tells apart files of one name, and keeps the copy of a dot-file from being one.
  std::string file(base_name(name).substr(0, 100));
  std::erase_if(file, [](char c) { return c == '<' || c == '>' || !is_ascii({&c, 1}); });
  const std::string copy = fmt::format("{}/{}-{}", kSourcesFolder, checksum(bytes), file);
  if (!fs::exists(root_ / copy)) {
    fs::create_directory(root_ / kSourcesFolder);
    write_bytes(root_ / own("source"), bytes);
    fs::rename(root_ / own("source"), root_ / copy);
  }
  manifest.sources[to_utf8(name)] = copy;
}

void Folder::save_manifest() { write_manifest(root_ / own_, manifest); }

}  // namespace spent::record
