#pragma once

#include <spent/diagnostics.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace spent {

/// The command line is wrong, not the input: exit status 2.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// "file:line: text", less the parts that are unknown.
std::string describe(const Warning& warning);

/// Throws Error: "file: text".
[[noreturn]] void fail_on(std::string_view file, std::string_view text);
/// Throws Error: "what: " and the system's words for errno.
[[noreturn]] void fail_with_errno(std::string_view what);
/// Throws std::bad_alloc for a C library that could not allocate.
void require_memory(bool allocated);

/// Collects what is wrong with one input. Lines count from 1; 0 means the whole file.
class Diagnostics {
 public:
  Diagnostics(std::string file, bool strict) : file_(std::move(file)), strict_(strict) {}

  /// Advice about an input that was read whole.
  void warn(std::uint64_t line, std::string text);
  /// A record was lost. The first few are named and the rest counted; under --strict it throws.
  void damage(std::uint64_t line, std::string text);
  [[noreturn]] void fail(std::uint64_t line, std::string_view text) const;

  std::uint64_t damaged() const { return damaged_; }
  std::vector<Warning> warnings() const;

 private:
  std::string file_;
  bool strict_;
  std::uint64_t damaged_ = 0;
  std::vector<Warning> warnings_;
};

}  // namespace spent
