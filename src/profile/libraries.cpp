#include "profile/libraries.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "base/scan.h"

namespace spent::profile {
namespace {

// clang-format off
constexpr auto kLibraryStarts = std::to_array<std::string_view>({
    "/usr/bin/", "/usr/include/", "/usr/lib/", "/usr/lib64/", "/usr/libexec/", "/usr/share/", "/lib/", "/lib64/",
    "/usr/local/include/", "/usr/local/lib/", "/usr/local/lib64/", "/System/", "/opt/homebrew/", "/opt/intel/",
    "/usr/local/cuda", "/cvmfs/",
    "/usr/local/go/",                    // Go
    "libraries/base/", "libraries/ghc-", // GHC
    "node:",                             // Node
    "<frozen ", "<built-in", "<string>", // Python
    "/rustc/",                           // Rust
    "/prelude/",                         // Futhark
});

/// These may follow any folder.
constexpr auto kLibraryFolders = std::to_array<std::string_view>({
    "/include/c++/", "/lib/gcc/", "/lib/clang/", "/sysdeps/", "/opt/spack/", "/easybuild/software/",
    "/R/library/", "/R/site-library/", "/R/x86_64-", "/R/aarch64-", "/renv/library/", "/R.INSTALL",
    "/site-packages/", "/dist-packages/", "/lib/python2", "/lib/python3", "/lib/libpython",
    "/node_modules/",
    "/pkg/mod/", "/go/src/runtime/",
    "/.cabal/", "/.ghcup/", "/.stack/",
    "/.cargo/registry/", "/.rustup/",
    "/lib/github.com/",  // Futhark
});
// clang-format on

bool is_runtime_kind(Kind kind) { return kind != Kind::ordinary && kind != Kind::call_site; }

void mark_by_kind_and_module(Symbols& symbols) {
  absl::flat_hash_map<const void*, bool> modules;
  for (FunctionId id(0); id < symbols.functions().size(); id = FunctionId(id + 1)) {
    const Function& function = symbols[id];
    const auto [module, added] = modules.try_emplace(function.module.data());
    if (added) module->second = is_library_path(function.module);
    if (module->second || is_runtime_kind(function.kind)) symbols.set_library(id);
  }
}

/// Visits each file that a function is defined in or has a frame in. Top-level code has no function.
template <class Visit>
void for_each_file_of_a_function(const Symbols& symbols, Visit visit) {
  for (FunctionId id(0); id < symbols.functions().size(); id = FunctionId(id + 1)) {
    if (symbols[id].file.valid()) visit(id, symbols[id].file);
  }
  for (const Frame& frame : symbols.frames()) {
    if (frame.range.valid() && symbols[frame.range].file.valid())
      visit(frame.function, symbols[frame.range].file);
  }
}

/// Returns whether any file is the user's.
bool mark_files(Symbols& symbols) {
  std::vector<bool> holds_other_code(symbols.files().size());
  for_each_file_of_a_function(symbols, [&](FunctionId function, FileId file) {
    if (!function.valid() || !symbols[function].library) holds_other_code[file] = true;
  });
  bool any_own = false;
  for (FileId file(0); file < holds_other_code.size(); file = FileId(file + 1)) {
    if (!holds_other_code[file] || is_library_path(symbols[file])) symbols.set_library(file);
    any_own = any_own || !symbols.is_library(file);
  }
  return any_own;
}

}  // namespace

bool is_library_path(std::string_view path) {
  std::string rooted = "/" + std::string(path);
  std::ranges::replace(rooted, '\\', '/');
  // Go's runtime, in a program that was built with -trimpath.
  if (path.starts_with("runtime/") && (path.ends_with(".go") || path.ends_with(".s"))) return true;
  // Debian's glibc, as in ./csu/../csu/libc-start.c.
  if (std::string_view rest = path; take_prefix(rest, "./") && !take_until(rest, '/').empty() &&
                                    (rest.starts_with("../") || rest.starts_with("./")) &&
                                    contains(rest.substr(3), "/") &&
                                    (path.ends_with(".c") || path.ends_with(".h") || path.ends_with(".S")))
    return true;
  if (path.starts_with("file://")) path.remove_prefix(std::string_view("file://").size());
  return std::ranges::any_of(kLibraryStarts,
                             [&](std::string_view start) { return path.starts_with(start); }) ||
         std::ranges::any_of(kLibraryFolders,
                             [&](std::string_view folder) { return contains(rooted, folder); });
}

void mark_libraries(Symbols& symbols) {
  mark_by_kind_and_module(symbols);
  const bool any_own_file = mark_files(symbols);
  std::vector<bool> has_file(symbols.functions().size());
  std::vector<bool> has_own_file(symbols.functions().size());
  for_each_file_of_a_function(symbols, [&](FunctionId function, FileId file) {
    if (!function.valid()) return;
    has_file[function] = true;
    if (!symbols.is_library(file)) has_own_file[function] = true;
  });
  for (FunctionId id(0); id < has_file.size(); id = FunctionId(id + 1)) {
    if (!has_own_file[id] && (has_file[id] || any_own_file)) symbols.set_library(id);
  }
}

}  // namespace spent::profile
