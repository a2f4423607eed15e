#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include "base/value.h"
#include "formats/format.h"

namespace spent {
/// Lets GoogleTest show a Value as JSON.
void PrintTo(const Value& value, std::ostream* stream);
}  // namespace spent

/// Tests run in tests/data, so sample paths are relative to it. RapidCheck's seed is fixed.
namespace spent::test {

std::string read_file(const std::filesystem::path& path);

/// Reads bytes as a file called "input".
formats::Contents load_text(std::string_view bytes, const formats::ReadOptions& options = {});
formats::Contents load_file(const std::string& path, const formats::ReadOptions& options = {});

/// The message of the Error that `action` throws; fails the test if it throws none.
std::string error_of(const std::function<void()>& action);
std::string refusal_of(std::string_view bytes);

/// A folder that is removed with the object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const std::filesystem::path& path() const { return path_; }
  /// Writes a file, with any folders above it, and returns its path.
  std::string write(const std::string& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

struct Ran {
  int status = 0;
  std::string out;
  std::string err;
};
/// Runs a line in bash with `spent` on the PATH, TZ=UTC and COLUMNS=100.
Ran shell(const std::string& line);
/// The answer of `spent ARGUMENTS --format json`; fails the test unless it exits 0 with valid JSON.
Value answer(const std::string& arguments);

}  // namespace spent::test
