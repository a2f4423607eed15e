#include "record/folder.h"

#include <ctime>

#include "base/diagnostics.h"
#include "base/output.h"
#include "base/remedy.h"
#include "base/text.h"
#include "jobs/calendar.h"

namespace spent::record {

namespace fs = std::filesystem;
using formats::recording::kSourcesFolder;

Folder::Folder(const std::string& name) {
  if (!name.empty()) {
    if (claim(name)) return;
    fail_on(name,
            with_remedy("it exists and is not an empty folder, and a recording never overwrites anything",
                        Remedy::name_other_output));
  }
  const std::string stem = jobs::Calendar().format(std::time(nullptr), "spent-%Y%m%d-%H%M%S");
  for (int attempt = 1; !claim(attempt == 1 ? stem : fmt::format("{}-{}", stem, attempt));) ++attempt;
}

Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(scratch(), ignored);
  if (has_manifest_) return;
  fs::remove_all(path_ / kSourcesFolder, ignored);
  if (created_) fs::remove(path_, ignored);
}

/// Of the jobs of an array that start at once, only one can make the scratch folder.
bool Folder::claim(const std::string& name) {
  name_ = name;
  path_ = fs::absolute(name);
  std::error_code error;
  if (fs::exists(path_, error) && !(fs::is_directory(path_, error) && fs::is_empty(path_, error)))
    return false;
  created_ = fs::create_directories(path_, error);
  const bool claimed = !error && fs::create_directory(scratch(), error);
  if (error) throw Error(visible(name) + ": cannot make the recording's folder: " + error.message());
  return claimed;
}

fs::path Folder::save_source(const std::string& name, std::string_view bytes) {
  // The number tells apart files of one name, and keeps the copy of a dot-file from being one.
  std::string file(base_name(name).substr(0, 100));
  std::erase_if(file, [](char c) { return c == '<' || c == '>' || !is_ascii({&c, 1}); });
  const std::string copy = fmt::format("{}/{}-{}", kSourcesFolder, manifest.sources.size() + 1, file);
  fs::create_directory(path_ / kSourcesFolder);
  Output out = Output::file(path_ / copy);
  out.write(bytes);
  out.finish();
  manifest.sources[to_utf8(name)] = copy;
  return path_ / copy;
}

void Folder::save_manifest() {
  write_manifest(path_, manifest);
  has_manifest_ = true;
}

}  // namespace spent::record
