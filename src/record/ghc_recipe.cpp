#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "base/diagnostics.h"
#include "base/pattern.h"
#include "base/remedy.h"
#include "base/scan.h"
#include "base/text.h"
#include "record/programs.h"
#include "record/recipe.h"

namespace spent::record {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kBuildFlags =
    "build it with one of\n"
    "  ghc -O -prof -fprof-auto Main.hs\n"
    "  cabal run --enable-profiling --profiling-detail=all-functions TARGET\n"
    "  stack run --profile";

/// Reads the program, since asking it with +RTS --info would run one that is not Haskell.
bool binary_holds(const std::string& word, const std::string& expression) {
  constexpr std::size_t kBlock = 1 << 20;
  constexpr std::size_t kOverlap = 64;
  const Pattern pattern(expression, "");
  std::ifstream file(find_program(word).value_or(""), std::ios::binary);
  std::string block(kOverlap + kBlock, '\0');
  while (file.read(block.data() + kOverlap, kBlock).gcount() > 0) {
    if (pattern.found_in({block.data(), kOverlap + file.gcount()})) return true;
    std::copy_n(block.end() - kOverlap, kOverlap, block.begin());
  }
  return false;
}

// The runtime is linked in, or named as a shared library. The brackets keep spent from matching itself.
bool has_runtime(const std::string& word) { return binary_holds(word, "stg_ap_[v]_ret|lib[H]Srts"); }
bool has_profiling_runtime(const std::string& word) {
  return binary_holds(word, R"(%s Time and Allocation [P]rofiling|lib[H]Srts[-.\w]*_p-ghc)");
}

/// The `run` or `exec` of a cabal or stack command, or else the command's end.
Words::const_iterator build_tool_verb(const Request& request) {
  const auto program = request.command.begin() + request.program;
  const std::string_view tool = base_name(*program);
  if (tool != "cabal" && tool != "stack") return request.command.end();
  return std::find_if(program, request.command.end(), [](std::string_view word) {
    take_prefix(word, "v2-") || take_prefix(word, "new-");
    return word == "run" || word == "exec";
  });
}

class GhcRecipe final : public Recipe {
 public:
  explicit GhcRecipe(const Request& request) : command_(request.command), heap_(request.heap) {
    const std::string& program = command_[request.program];
    const auto verb = build_tool_verb(request);
    if (verb != request.command.end()) {
      arguments_ = open_tool_arguments(base_name(program), verb - request.command.begin());
      return;
    }
    if (has_runtime(program) && !has_profiling_runtime(program)) {
      throw Error(with_remedy(visible(program) + ": this Haskell program was not built for profiling",
                              Remedy::sample_with_perf) +
                  ", or " + std::string(kBuildFlags));
    }
    arguments_ = request.program + 1;
  }

  /// Not through GHCRTS, which would also reach cabal, and any Haskell program that this one starts.
  Words prepare(Folder& folder) override {
    folder.manifest.profiles = {"profile.prof"};
    stem_flag_ = "-po" + (folder.path() / "profile").native();
    Words flags{"+RTS", "-P", stem_flag_, "-RTS"};
    if (heap_) {
      flags.insert(flags.begin() + 1, {"-hc", "-L120"});  // By default, bands' names are cut at 25.
      set_old_heap_profiles_aside();
    }
    // The last flags win, but the runtime reads none after either of these words.
    Words command = command_;
    const auto end = std::find_if(command.begin() + arguments_, command.end(),
                                  [](const std::string& word) { return word == "--" || word == "--RTS"; });
    command.insert(end, flags.begin(), flags.end());
    return command;
  }

  void collect(Folder& folder) override {
    if (!heap_) return;
    const fs::path target = folder.path() / "profile.hp";
    std::error_code ignored;
    for (const fs::path& file : fs::directory_iterator(".", ignored)) {
      if (is_our_heap_profile(file) && fs::copy_file(file, target, ignored)) fs::remove(file, ignored);
    }
    for (const std::string& file : set_aside_) fs::rename(aside(file), file, ignored);
    if (fs::exists(target, ignored)) folder.manifest.heap = target.filename();
  }

  std::string advice() const override {
    return fmt::format(
        "a Haskell program writes its profile as it exits, also after Ctrl-C but not after other signals, "
        "and only if it was built for profiling; {}",
        kBuildFlags);
  }

 private:
  /// Makes sure of a `--`, after which the tool passes words on, and returns the position that follows it.
  std::size_t open_tool_arguments(std::string_view tool, std::size_t verb) {
    const auto dashes = std::find(command_.begin() + verb, command_.end(), "--");
    if (dashes != command_.end()) return dashes - command_.begin() + 1;
    const auto is_option = [](const std::string& word) { return word.starts_with('-'); };
    // Without a target, older cabals take the first word after the dashes for one.
    if (tool == "cabal" && std::all_of(command_.begin() + verb + 1, command_.end(), is_option))
      command_.emplace_back(".");
    command_.emplace_back("--");
    return command_.size();
  }

  static std::string aside(const std::string& file) { return file + ".before-spent"; }

  /// Older runtimes ignore -po for the heap profile, and write PROGRAM.hp in the current folder.
  void set_old_heap_profiles_aside() {
    for (std::size_t index = 0; index < arguments_; ++index) {
      const std::string_view word = base_name(command_[index]);
      const std::string file = std::string(word.substr(word.rfind(':') + 1)) + ".hp";
      std::error_code error;
      if (!fs::exists(aside(file), error)) {
        fs::rename(file, aside(file), error);
        if (!error) set_aside_.push_back(file);
      }
    }
  }

  /// Its first line repeats the runtime's flags.
  bool is_our_heap_profile(const fs::path& file) const {
    if (std::error_code ignored; file.extension() != ".hp" || !fs::is_regular_file(file, ignored))
      return false;
    std::string job;
    std::getline(std::ifstream(file), job);
    return contains(job, stem_flag_);
  }

  Words command_;
  bool heap_;
  std::size_t arguments_ = 0;  ///< Where the program's own arguments start.
  std::string stem_flag_;
  std::vector<std::string> set_aside_;
};

}  // namespace

bool ghc_suits(const Request& request) {
  return build_tool_verb(request) != request.command.end() || has_runtime(request.command[request.program]);
}

std::unique_ptr<Recipe> ghc_recipe(const Request& request) { return std::make_unique<GhcRecipe>(request); }

}  // namespace spent::record
