#include "base/private_folder.h"

#include "base/diagnostics.h"

namespace spent {

void make_private_folder(const std::filesystem::path& folder) {
  std::error_code error;
  if (create_directories(folder, error)) permissions(folder, std::filesystem::perms::owner_all, error);
  if (error) fail_on(folder.native(), "cannot make the folder: " + error.message());
}

}  // namespace spent
