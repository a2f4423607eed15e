#include "record/hooks.h"

#include <exception>

#include "base/environment.h"
#include "record/allocation.h"
#include "record/files.h"

namespace spent::record {

std::filesystem::path install_hook(std::string_view name, std::string_view text,
                                   const std::filesystem::path& otherwise) {
  namespace fs = std::filesystem;
  const auto install_under = [&](const fs::path& root) {
    fs::path file = root / ("hook-" + checksum(text)) / name;
    if (bytes_of(file) == text) return file;
    fs::create_directories(file.parent_path());
    write_bytes(file, text);
    return file;
  };
  fs::path cache = variable("XDG_CACHE_HOME");
  if (!cache.is_absolute()) cache = fs::path(variable("HOME")) / ".cache";
  try {
    return install_under(cache.is_absolute() ? cache / "spent" : otherwise);
  } catch (const std::exception&) {
    return install_under(otherwise);
  }
}

}  // namespace spent::record
