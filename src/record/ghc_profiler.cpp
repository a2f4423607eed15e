#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "base/environment.h"
#include "base/limits.h"
#include "base/pattern.h"
#include "base/scan.h"
#include "base/text.h"
#include "record/files.h"
#include "record/profiler.h"
#include "record/programs.h"

namespace spent::record {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kBuildFlags =
    "build it with ghc -O -prof -fprof-auto, cabal run --enable-profiling --profiling-detail=all-functions, "
    "or "
    "stack run --profile";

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

/// Before GHC 9.4 that takes -eventlog. Only such a runtime explains the flag.
bool has_eventlog_runtime(const std::string& word) {
  return binary_holds(
      word, R"(-l\[flags\]  Log [e]vents|lib[H]Srts[-.\w]*_l-ghc|lib[H]Srts[-.\w]*-ghc9\.([4-9]|\d\d))");
}

/// The `run` or `exec` of a cabal or stack command, or else the command's end.
Words::const_iterator build_tool_verb(const Words& command) {
  const auto program = command.begin() + program_position(command);
  const std::string_view tool = base_name(*program);
  if (tool != "cabal" && tool != "stack") return command.end();
  return std::find_if(program, command.end(), [](std::string_view word) {
    take_prefix(word, "v2-") || take_prefix(word, "new-");
    return word == "run" || word == "exec";
  });
}

/// Whether the runtime already gets a flag that fits the expression, in any of the three ways.
bool has_runtime_flag(const Words& command, const std::string& program, const std::string& expression) {
  const Pattern flag("(^| )" + expression + "( |$)", "");
  bool for_runtime = false;
  for (const std::string& word : command) {
    if (word == "+RTS" || word == "-RTS") for_runtime = word == "+RTS";
    if (for_runtime && flag.found_in(word)) return true;
  }
  return flag.found_in(variable("GHCRTS")) ||
         binary_holds(program, R"(Just \\?"([^"]* )?)" + expression + R"([ "\\])");
}

/// A plain eventlog can grow by a megabyte a second.
constexpr std::uintmax_t kLargestEventlog = 64 * limits::kMiB;

class GhcProfiler final : public Profiler {
 public:
  /// A program that is `plain`, not built for profiling, writes an eventlog instead of a profile.
  GhcProfiler(Session& session, const Words& command, bool heap, bool plain)
      : Profiler(session),
        command_(command),
        heap_(heap),
        plain_(plain),
        program_(command[program_position(command)]) {
    const auto verb = build_tool_verb(command);
    arguments_ = verb == command.end() ? program_position(command) + 1
                                       : open_tool_arguments(base_name(program_), verb - command.begin());
  }

  void prepare(Launch& launch) override {
    stem_flag_ = plain_ ? "-ol" + output().native() : "-po" + (session_.spool() / "profile").native();
    Words flags{plain_ ? "-l" : "-pa", stem_flag_};  // -P would leave the collector out.
    if (session_.has_chosen_interval() && !plain_)
      flags.push_back(fmt::format("-V{}", session_.first_interval(0) / kSecond));
    if (heap_) {
      // The runtime refuses a second kind of heap profile.
      if (!has_runtime_flag(command_, program_, "-h[a-zT]?")) flags.emplace_back(plain_ ? "-hT" : "-hc");
      if (!plain_) flags.emplace_back("-L120");  // By default, bands' names are cut at 25.
      set_old_heap_profiles_aside();
    }
    // GHCRTS also reaches cabal, and any Haskell program that this one starts, so it is the last resort.
    if (binary_holds(program_, "Rts[O]ptsIgnore")) {
      launch.variables["GHCRTS"] = variable("GHCRTS") + " " + absl::StrJoin(flags, " ");
      return;
    }
    flags.insert(flags.begin(), "+RTS");
    flags.emplace_back("-RTS");
    // The last flags win, but the runtime reads none after either of these words.
    launch.command = command_;
    const auto end = std::find_if(launch.command.begin() + arguments_, launch.command.end(),
                                  [](const std::string& word) { return word == "--" || word == "--RTS"; });
    launch.command.insert(end, flags.begin(), flags.end());
  }

  void attach(pid_t command) override { process_ = command; }

  /// Under a launcher or a build tool, the program is the one that has the profile open.
  void look(std::span<const Process* const> running) override {
    bound_eventlog();
    for (const Process* process : running) {
      if (process->id == process_ || process->busy_cores == 0) continue;
      for (const int descriptor : numbered_entries(fmt::format("/proc/{}/fd", process->id))) {
        std::error_code ignored;
        if (fs::equivalent(fmt::format("/proc/{}/fd/{}", process->id, descriptor), output(), ignored))
          process_ = process->id;
      }
    }
  }

  void finish() override {
    if (heap_) collect_heap_profile();
    bound_eventlog();
    session_.keep(output(), {.path = session_.new_path("profile", output().extension().native()),
                             .profiler = "ghc",
                             .process = process_,
                             .time = session_.now()});
    if (plain_ || session_.profilers.contains("ghc")) return;
    session_.note(
        fmt::format("a Haskell program writes its profile as it exits, also after Ctrl-C but not after other "
                    "signals, and "
                    "only if it was built for profiling and its -rtsopts let flags in; {}",
                    kBuildFlags));
  }

 private:
  fs::path output() const { return session_.spool() / (plain_ ? "profile.eventlog" : "profile.prof"); }

  /// The program goes on writing at its own offset, which leaves a hole that takes no room.
  void bound_eventlog() {
    std::error_code error;
    if (!plain_ || fs::file_size(output(), error) <= kLargestEventlog || error) return;
    fs::resize_file(output(), kLargestEventlog, error);
    session_.note(
        fmt::format("only the first {} MiB of the eventlog are kept, and the time after that is unprofiled",
                    kLargestEventlog / limits::kMiB));
  }

  void collect_heap_profile() {
    const std::string path = session_.folder.own("profile.hp");
    std::error_code ignored;
    for (const fs::path& folder : {fs::path("."), session_.spool()}) {
      for (const fs::path& file : fs::directory_iterator(folder, ignored)) {
        if (!is_our_heap_profile(file) || !fs::copy_file(file, session_.folder.root() / path, ignored))
          continue;
        fs::remove(file, ignored);
        session_.folder.manifest.heap = path;
      }
    }
    for (const std::string& file : set_aside_) fs::rename(aside(file), file, ignored);
  }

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
  bool plain_;
  std::string program_;
  pid_t process_ = 0;
  std::size_t arguments_ = 0;  ///< Where the program's own arguments start.
  std::string stem_flag_;
  std::vector<std::string> set_aside_;
};

}  // namespace

bool is_haskell(const Words& command) {
  return build_tool_verb(command) != command.end() || has_runtime(command[program_position(command)]);
}

std::unique_ptr<Profiler> ghc_profiler(Session& session, const Words& command, bool heap) {
  const std::string& program = command[program_position(command)];
  bool plain = false;
  if (has_runtime(program) && build_tool_verb(command) == command.end()) {
    plain = !has_profiling_runtime(program);
    if (plain) {
      session.note(fmt::format("this Haskell program was not built for profiling; for its functions, {}",
                               kBuildFlags));
      if (!has_eventlog_runtime(program)) {
        session.note("for its threads and collections alone, link it with -eventlog");
        return nullptr;
      }
      // An eventlog that the user asked for stays where they expect it.
      if (has_runtime_flag(command, program, "-o?l[^ ]*")) return nullptr;
      // Without -rtsopts, the flag for a heap profile would stop the program.
      heap = heap && binary_holds(program, "Rts[O]ptsAll");
    }
    // GHC notes its link flags in the program, unless that is stripped.
    if (binary_holds(program, "Rts[O]pts(IgnoreAll|None)")) {
      session.note(
          "this Haskell program was linked with -rtsopts=ignoreAll or none, so it takes no flag to profile; "
          "link it with -rtsopts");
      return nullptr;
    }
  }
  return std::make_unique<GhcProfiler>(session, command, heap, plain);
}

}  // namespace spent::record
