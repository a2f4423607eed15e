#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

/// Plain bytes in and out of files, with no descriptor left open for the command to inherit.
namespace spent::record {

/// Empty if it cannot be read, as when a process has just ended.
std::string bytes_of(const std::filesystem::path& file);
/// These two throw Error. The first renames the file into place.
void write_bytes(const std::filesystem::path& file, std::string_view bytes);
void append_bytes(const std::filesystem::path& file, std::string_view bytes);

/// The entries of a folder in /proc whose names are numbers.
std::vector<int> numbered_entries(const std::string& folder);

/// Follows a file that another process appends to, and gives the disk back what it has read.
class Tail {
 public:
  explicit Tail(std::filesystem::path file) : file_(std::move(file)) {}

  /// The whole lines that were added since the last call.
  std::string take_lines();

 private:
  std::filesystem::path file_;
  std::int64_t taken_ = 0;
};

}  // namespace spent::record
