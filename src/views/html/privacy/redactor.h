#pragma once

#include <re2/re2.h>

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include "views/html/privacy/command_line.h"
#include "views/html/privacy/privacy.h"

namespace spent::views::html {

/// Takes out of a page's texts what tells of a person or a machine. Equal texts stay equal and different
/// paths different, since the page finds a source by its name.
class Redactor {
 public:
  /// With `anonymise`, all folders but the system's are numbered, and the owners of homes count as people.
  explicit Redactor(bool anonymise);

  void add_host(std::string_view name);
  void add_person(std::string_view name);
  /// Looks for the owners of home folders. Call it on every text before any is changed.
  void learn(std::string_view text);

  /// A function's name, a path or a sentence of spent's. A host's or a person's name is replaced only in a
  /// path, since a machine may well be called "main".
  std::string name(std::string_view text);
  /// Text that a user or another program made up, such as a header or a log.
  std::string free_text(std::string_view text);
  std::string source_line(std::string_view text);

  /// A command line, whole or as `filter` gets it word by word.
  std::string command(std::string_view text);
  std::string argument(std::string_view word, CommandFilter& filter);

  const Withheld& withheld() const { return withheld_; }

 private:
  std::string without_credentials(std::string_view text);
  std::string without_homes(std::string_view text);
  std::string without_folders(std::string_view text);
  std::string without_names(std::string_view text);

  bool anonymise_;
  RE2 home_;
  std::map<std::string, std::string, std::less<>> names_;  ///< In lower case, with what stands for each.
  std::map<std::string, std::size_t> homes_;
  std::map<std::string, std::size_t> folders_;
  std::size_t hosts_ = 0;
  Withheld withheld_;
};

}  // namespace spent::views::html
