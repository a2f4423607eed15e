#include "profile/diff/modules.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "base/scan.h"
#include "base/text.h"

namespace spent::profile::diff {
namespace {

using FunctionsByModule = absl::flat_hash_map<std::string_view, absl::flat_hash_set<std::string_view>>;

/// A name in more modules than this, such as "main" or "CAF", identifies none of them.
constexpr std::size_t kCommonName = 8;

FunctionsByModule functions_by_module(const std::vector<Run>& runs) {
  FunctionsByModule modules;
  for (const Run& run : runs) {
    // Filters are passed over, since a module that they empty on one side was not renamed.
    for (const Function& function : run.whole->symbols.functions()) {
      if (function.module.empty()) continue;
      auto& names = modules[base_name(function.module)];
      if (function.name != "[unknown]") names.insert(function.name);
    }
  }
  return modules;
}

/// "libc.so" for libc-2.31.so and libc.so.6; empty for what is not a shared library.
std::string without_version(std::string_view name) {
  const std::size_t suffix = std::min(name.find(".so"), name.find(".dylib"));
  if (suffix == std::string_view::npos) return "";
  std::size_t end = 1;
  while (end < suffix && !(contains("-.", name.substr(end, 1)) && is_digit(name[end + 1]))) ++end;
  return std::string(name.substr(0, end)) + ".so";
}

/// An old module and a new one that may be the same.
struct Likeness {
  bool same_library = false;
  std::size_t shared_functions = 0;
};
using Likenesses = std::map<std::pair<std::string_view, std::string_view>, Likeness>;

Likenesses likenesses(const FunctionsByModule& gone, const FunctionsByModule& added) {
  absl::flat_hash_map<std::string_view, std::vector<std::string_view>> by_function;
  absl::flat_hash_map<std::string, std::string_view> by_library;
  for (const auto& [module, names] : gone) {
    for (const std::string_view name : names) by_function[name].push_back(module);
    if (const std::string library = without_version(module); !library.empty()) {
      by_library[library] = std::max(by_library[library], module);
    }
  }
  Likenesses found;
  for (const auto& [module, names] : added) {
    if (const auto old = by_library.find(without_version(module)); old != by_library.end()) {
      found[{old->second, module}].same_library = true;
    }
    for (const std::string_view name : names) {
      const auto olds = by_function.find(name);
      if (olds == by_function.end() || olds->second.size() > kCommonName) continue;
      for (const std::string_view old : olds->second) ++found[{old, module}].shared_functions;
    }
  }
  return found;
}

}  // namespace

ModuleNames::ModuleNames(const Sides& sides) {
  FunctionsByModule gone = functions_by_module(sides.runs[kOld]);
  FunctionsByModule added;
  for (auto& [module, names] : functions_by_module(sides.runs[kNew])) {
    if (gone.erase(module) == 0) added.emplace(module, std::move(names));
  }
  std::vector<std::tuple<bool, std::size_t, std::string_view, std::string_view>> best_first;
  for (const auto& [modules, likeness] : likenesses(gone, added)) {
    const std::size_t fewest = std::min(gone[modules.first].size(), added[modules.second].size());
    if (likeness.same_library || 2 * likeness.shared_functions >= fewest) {
      best_first.emplace_back(likeness.same_library, likeness.shared_functions, modules.first,
                              modules.second);
    }
  }
  std::ranges::sort(best_first, std::greater());
  for (const auto& [same_library, shared_functions, old_name, new_name] : best_first) {
    if (gone.contains(old_name) && old_names_.emplace(new_name, old_name).second) gone.erase(old_name);
  }
}

std::string_view ModuleNames::shared_name(std::string_view module) const {
  const auto renamed = old_names_.find(base_name(module));
  return renamed == old_names_.end() ? base_name(module) : renamed->second;
}

}  // namespace spent::profile::diff
