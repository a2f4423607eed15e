#pragma once

#include <filesystem>
#include <string_view>

/// The files in hooks/, which R, Node and Python read as they start. The build embeds them.
namespace spent::record {

extern const std::string_view kRHook;
extern const std::string_view kNodeHook;
extern const std::string_view kPythonHook;

/// Writes the file, alone in a folder, unless it is there. R and Node stop if it is missing, and its path
/// travels in the environment to other nodes, into containers and to later jobs. So it lies in the user's
/// cache, and stays; only without one does it go to `otherwise`.
std::filesystem::path install_hook(std::string_view name, std::string_view text,
                                   const std::filesystem::path& otherwise);

}  // namespace spent::record
