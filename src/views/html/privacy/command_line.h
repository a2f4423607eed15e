#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace spent::views::html {

/// What stands for anything that a page leaves out.
constexpr std::string_view kWithheld = "…";

/// Whether `word` ends as the name of a source file or a common kind of data does.
bool has_known_extension(std::string_view word);

/// Takes the words of one command line in order. A credential can have any shape and stand anywhere, so
/// only what is plainly harmless is kept: the program, the names of options, small numbers and file names.
class CommandFilter {
 public:
  std::string next(std::string_view word);
  /// For a command that a profiler wrote as one text.
  std::string all(std::string_view line);

  std::size_t withheld() const { return withheld_; }

 private:
  enum class After : std::uint8_t { start, argument, long_option, private_letter, private_option };

  std::string option(std::string_view word);
  std::string value(std::string_view word, After after);

  After after_ = After::start;
  std::size_t withheld_ = 0;
};

}  // namespace spent::views::html
