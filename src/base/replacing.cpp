#include "base/replacing.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <filesystem>
#include <fstream>

#include "base/diagnostics.h"
#include "base/scan.h"

namespace spent {
namespace {

/// Some outputs are so plain that code can pass for them: `x <- 1` is a folded stack, and any text may be a
/// log's unreadable lines.
bool is_source_code(const std::filesystem::path& file, std::string_view head) {
  constexpr std::string_view kExtensions =
      " .r .rmd .qmd .hs .lhs .cabal .fut .py .ipynb .c .h .cc .cpp .cxx .hpp .cu .f .f90 .js .mjs .ts .go "
      ".rs"
      " .java .jl .m .pl .sh .sbatch .slurm .tex .md .yaml .yml .toml .conf ";
  const std::string extension = absl::AsciiStrToLower(file.extension().native());
  return head.starts_with("#!") || contains(kExtensions, " " + extension + " ");
}

}  // namespace

bool is_same_file(const std::string& first, const std::string& second) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (first.empty() || second.empty()) return false;
  if (fs::exists(first, ignored))
    return fs::is_regular_file(first, ignored) && fs::equivalent(first, second, ignored);
  return fs::absolute(first).lexically_normal() == fs::absolute(second).lexically_normal();
}

void require_not_input(const std::string& path, const std::vector<std::string>& inputs) {
  for (const std::string& input : inputs) {
    if (is_same_file(path, input == "-" ? "/dev/stdin" : input))
      fail_on(path, "it is an input, and is never overwritten; choose another name");
  }
}

bool is_replaceable(const std::string& path, const OutputKind& kind) {
  std::error_code ignored;
  const std::filesystem::path file = std::filesystem::canonical(path, ignored);
  if (!is_regular_file(file, ignored) || is_empty(file, ignored)) return true;
  std::string head(64 << 10, '\0');
  head.resize(static_cast<std::size_t>(std::ifstream(file).read(head.data(), std::ssize(head)).gcount()));
  return !head.empty() && !is_source_code(file, head) && kind.fits(head);
}

void require_replaceable(const std::string& path, const OutputKind& kind) {
  if (is_replaceable(path, kind)) return;
  fail_on(path,
          fmt::format("it exists and is not {} that spent wrote, so it is left as it is; choose another "
                      "name, or remove it first",
                      kind.noun));
}

bool is_signed(std::string_view head, std::string_view signature) {
  return !signature.empty() && contains(head.substr(0, 1024), signature);
}

}  // namespace spent
