#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <filesystem>

#include "base/lines.h"
#include "base/scan.h"
#include "base/text.h"
#include "support/support.h"

namespace spent::test {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> manual_pages() {
  std::vector<fs::path> pages{"../../README.md"};
  for (const fs::directory_entry& entry : fs::directory_iterator("../../docs")) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  return pages;
}

struct Example {
  std::string commands;
  std::vector<std::string> shown;  ///< The lines of a `text` block that follows at once.
};

std::vector<Example> examples_of(std::string_view page) {
  std::vector<Example> examples;
  std::string_view block;
  bool follows_commands = false;
  while (!page.empty()) {
    const std::string_view line = trim_right(take_line(page));
    if (trim(line).starts_with("```")) {
      follows_commands = block == "```sh" || (follows_commands && trim(line) == "```text");
      block = block.empty() ? trim(line) : "";
      if (block == "```sh") examples.emplace_back();
    } else if (block == "```sh") {
      examples.back().commands.append(line).push_back('\n');
    } else if (follows_commands && !line.empty()) {
      follows_commands = block == "```text";
      if (follows_commands) examples.back().shown.emplace_back(line);
    }
  }
  return examples;
}

/// Words alone count, since a page wraps and aligns text by itself.
std::string words_of(std::string_view text) {
  return absl::StrJoin(absl::StrSplit(std::string(text), absl::ByAnyChar(" \n"), absl::SkipEmpty()), " ");
}

/// A page may leave output out, and marks that with "…" where it is within a line.
void expect_shown(const Example& example, const std::string& output) {
  const std::string printed = words_of(output);
  std::size_t at = 0;
  for (const std::string& line : example.shown) {
    for (const std::string& part : std::vector<std::string>(absl::StrSplit(line, "…"))) {
      at = printed.find(words_of(part), at);
      ASSERT_NE(at, std::string::npos) << example.commands << "does not print: " << line << "\n" << output;
    }
  }
}

TEST(Manual, CommandsRunAndPrintWhatIsShown) {
  int compared = 0;
  for (const fs::path& page : manual_pages()) {
    SCOPED_TRACE(page);
    const Scratch scratch;
    fs::copy("../../examples", scratch.path() / "examples", fs::copy_options::recursive);
    for (const Example& example : examples_of(read_file(page))) {
      const Ran ran =
          shell(fmt::format("set -e; cd {}\n{}", shell_word(scratch.path().native()), example.commands));
      EXPECT_EQ(ran.status, 0) << ran.err;
      expect_shown(example, ran.out + ran.err);
      compared += static_cast<int>(!example.shown.empty());
    }
  }
  EXPECT_GE(compared, 4);
}

TEST(Manual, LinksLeadSomewhere) {
  for (const fs::path& page : manual_pages()) {
    const std::string text = read_file(page);
    for (std::size_t at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
      if (text[at - 1] == '[') continue;  // A lambda in an example.
      const std::string target = text.substr(at + 2, text.find_first_of("#)", at) - at - 2);
      EXPECT_TRUE(contains(target, "://") || fs::exists(page.parent_path() / target))
          << page << ": " << target;
    }
  }
}

}  // namespace
}  // namespace spent::test
