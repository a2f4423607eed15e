#include "record/sources.h"

#include <fmt/core.h>

#include "profile/libraries.h"

namespace spent::record {

namespace fs = std::filesystem;

SourceKeeper::SourceKeeper(const std::vector<std::string>& command, const std::vector<std::string>& folders) {
  for (const std::string& folder : folders) finder_.add_root(folder);
  add_folder(here_);
  for (const std::string& word : command) {
    if (std::error_code ignored; fs::is_regular_file(word, ignored)) add_folder(fs::path(word).parent_path());
  }
}

void SourceKeeper::add_folder(const fs::path& folder) {
  if (!folder.empty() && roots_.insert(folder).second) finder_.add_implied_root(folder);
}

std::string SourceKeeper::name_for_file(std::string_view name, const fs::path& folder) const {
  const fs::path file = (folder / name).lexically_normal();
  if (std::error_code ignored; !fs::exists(file, ignored)) return std::string(name);
  const fs::path near = file.lexically_relative(here_);
  return near.empty() || *near.begin() == ".." ? file : near;
}

std::string SourceKeeper::name_for_text(std::string_view noun, const std::string& text) {
  for (const auto& [name, known] : texts_) {
    if (known == text) return name;
  }
  std::string name =
      texts_.empty() ? fmt::format("<{}>", noun) : fmt::format("<{} {}>", noun, texts_.size() + 1);
  texts_[name] = text;
  return name;
}

void SourceKeeper::save(const std::string& name) {
  if (!tried_.insert(name).second) return;
  if (const auto text = texts_.find(name); text != texts_.end())
    return folder_->save_source(name, text->second);
  // These stacks are of the user's own run, so a whole path can be trusted to be the user's code.
  SourceFinder exact;
  std::error_code ignored;
  const fs::path file = fs::canonical(name, ignored);
  const bool is_exact = name.starts_with('/') && !file.empty();
  if (is_exact) {
    if (profile::is_library_path(name) || !(lies_openly_under(file, "/") || lies_openly_under(file, here_)))
      return;
    exact.supply(name, file);
  }
  const std::optional<SourceFile> source = (is_exact ? exact : finder_).find(name, warnings);
  if (!source) return;
  folder_->save_source(name, source->bytes);
  if (fs::last_write_time(source->path, ignored) > start_)
    warnings.push_back({"it changed during the run, so the saved copy may not be what ran", source->path});
}

}  // namespace spent::record
