#pragma once

#include <filesystem>

namespace spent {

/// For output about other people. A folder that is new is its owner's alone; one that exists stays as it is.
void make_private_folder(const std::filesystem::path& folder);

}  // namespace spent
