#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace spent {

/// Bad input or a failed operation. what() reads "file:line: cause; remedy", as far as these are known.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Something about an input that its user should know, although there is an answer.
struct Warning {
  std::string text;
  std::string file;
  std::uint64_t line = 0;  ///< From 1; 0 when it is about the whole file.
};

/// A plain sentence about where the cost is, made by the named rule. Empty members are unknown.
struct Finding {
  std::string rule;
  std::string text;
  std::string file;
  std::uint32_t line = 0;
  std::string name;
};

}  // namespace spent
