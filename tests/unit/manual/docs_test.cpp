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

/// A page's `sh` blocks, as one script.
std::string commands_of(std::string_view page) {
  std::string script;
  for (bool inside = false; !page.empty();) {
    const std::string_view line = trim_right(take_line(page));
    if (trim(line).starts_with("```")) {
      inside = trim(line) == "```sh";
    } else if (inside) {
      script.append(line).push_back('\n');
    }
  }
  return script;
}

TEST(Manual, CommandsRun) {
  int scripts = 0;
  for (const fs::path& page : manual_pages()) {
    const std::string script = commands_of(read_file(page));
    if (script.empty()) continue;
    const Scratch scratch;
    fs::copy("../../examples", scratch.path() / "examples", fs::copy_options::recursive);
    const Ran ran = shell(fmt::format("set -e; cd {}\n{}", shell_word(scratch.path().native()), script));
    EXPECT_EQ(ran.status, 0) << page << ": " << ran.err;
    ++scripts;
  }
  EXPECT_GT(scripts, 5);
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
