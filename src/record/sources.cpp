#include "record/sources.h"

#include <set>

#include "profile/profile.h"

namespace spent::record {

SourceFinder finder_for_command(const std::vector<std::string>& command,
                                const std::vector<std::string>& folders) {
  SourceFinder finder;
  for (const std::string& folder : folders) finder.add_root(folder);
  finder.add_implied_root(".");
  std::set<std::filesystem::path> named;
  for (const std::string& word : command) {
    if (std::error_code ignored; std::filesystem::is_regular_file(word, ignored))
      named.insert(std::filesystem::path(word).parent_path());
  }
  for (const std::filesystem::path& folder : named) finder.add_implied_root(folder);
  return finder;
}

std::vector<Warning> save_sources(Folder& folder, const profile::Runs& runs, const SourceFinder& finder,
                                  std::filesystem::file_time_type start) {
  std::vector<Warning> warnings;
  for (const profile::Profile& run : runs.profiles) {
    for (const std::string_view file : run.symbols.files()) {
      const std::string name(file);
      if (folder.manifest.sources.contains(name)) continue;
      const std::optional<SourceFile> source = finder.find(name, warnings);
      if (!source) continue;
      folder.save_source(name, source->bytes);
      if (std::error_code ignored; std::filesystem::last_write_time(source->path, ignored) > start)
        warnings.push_back(
            {"it changed during the run, so the saved copy may not be what ran", source->path});
    }
  }
  return warnings;
}

}  // namespace spent::record
