#include "profile/diff/identities.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/lines.h"
#include "base/scan.h"
#include "base/text.h"
#include "profile/diff/matcher.h"
#include "profile/diff/modules.h"

namespace spent::profile::diff {
namespace {

/// Where a function is: its own range and those of the inlined calls around it.
struct Provenance {
  std::string exact;
  std::string shape;  ///< Without what changes when lines move. Empty if there are no columns to go by.
  std::uint32_t line = 0;

  void add(const Symbols& symbols, const Range& range) {
    const std::string_view file = base_name(symbols[range.file]);
    if (line == 0) line = range.line;
    exact += fmt::format("{}:{:010}:{:010}-{}:{}\n", file, range.line, range.column, range.end_line,
                         range.end_column);
    shape += fmt::format("{}:{}+{}:{}\n", file, range.column, range.end_line - range.line, range.end_column);
  }
};

Provenance provenance_at(const Profile& profile, NodeId start) {
  constexpr std::size_t kMostLinks = 64;
  Provenance found;
  NodeId node = start;
  for (std::size_t links = 0; node != kRoot && links < kMostLinks;
       ++links, node = profile.tree.parent(node)) {
    const Frame& frame = profile.symbols[profile.tree.frame(node)];
    if (node != start && frame.function.valid() && profile.symbols[frame.function].kind != Kind::call_site)
      break;
    if (frame.range.valid() && profile.symbols[frame.range].has_columns()) {
      found.add(profile.symbols, profile.symbols[frame.range]);
    }
  }
  return found;
}

std::vector<Provenance> provenances(const Profile& profile) {
  std::vector<Provenance> found(profile.symbols.functions().size());
  std::vector<bool> seen(found.size());
  for (NodeId node(1); node < profile.tree.size(); node = NodeId(node + 1)) {
    const FunctionId function = profile.symbols[profile.tree.frame(node)].function;
    if (!function.valid() || seen[function]) continue;
    seen[function] = true;
    found[function] = provenance_at(profile, node);
  }
  return found;
}

/// Such a module adds nothing to the name, and may hold a compiler's number that the stable name leaves out.
bool names_its_module(const Function& function) {
  return !function.stable_name.empty() && function.name.starts_with(function.module);
}

Matcher function_matcher() {
  using enum Uneven;
  return Matcher({leave, leave, leave, pair_nearest, leave, leave});
}

/// `module` is the name that the function's module has on both sides, or empty if modules do not count.
Identity function_identity(const Symbols& symbols, const Function& function, const Provenance& provenance,
                           std::string_view module) {
  const std::string_view stable = function.stable_name.empty() ? function.name : function.stable_name;
  // A call site is named after its lines, so only its provenance identifies it.
  const std::string family = fmt::format("{}\n{}\n", function.kind == Kind::call_site ? "\n" : stable,
                                         names_its_module(function) ? "" : module);
  const std::string in_file = fmt::format("{}{}\n", family, base_name(symbols[function.file]));
  const std::string same_shape = provenance.shape.empty() ? "" : family + provenance.shape;
  const std::string same_position = fmt::format("{}{}\n{}", in_file, function.line, provenance.exact);
  const std::string whole_name =
      fmt::format("{}\n{}\n{}", function.name, function.module, symbols[function.file]);
  // Shape comes first, since a kernel may have moved to the line that a similar kernel had.
  return {{same_shape, same_position + whole_name, same_position, same_shape.empty() ? in_file : same_shape,
           in_file, family},
          provenance.line != 0 ? provenance.line : function.line,
          provenance.exact + whole_name};
}

/// A file or a module: by its whole path, then with one folder, then with none, and last by `alias`.
Identity path_identity(std::string_view path, std::string_view alias) {
  const std::string_view name = base_name(path);
  const std::string_view folder =
      base_name(path.substr(0, path.size() - std::min(path.size(), name.size() + 1)));
  return {
      {fmt::format("/{}", path), fmt::format("{}/{}", folder, name), std::string(name), std::string(alias)},
      0,
      std::string(path)};
}

Matcher path_matcher() { return Matcher(std::vector(4, Uneven::leave)); }

/// For each file, the function that it is first seen running. A copy under another name has the same.
std::vector<std::string_view> entry_functions(const Profile& profile) {
  const Symbols& symbols = profile.symbols;
  std::vector<std::string_view> entries(symbols.files().size());
  for (NodeId node(1); node < profile.tree.size(); node = NodeId(node + 1)) {
    const Frame& frame = symbols[profile.tree.frame(node)];
    const FileId file = frame.range.valid() && frame.function.valid() ? symbols[frame.range].file : FileId();
    if (file.valid() && entries[file].empty()) entries[file] = symbols[frame.function].name;
  }
  return entries;
}

std::vector<Identity> path_identities(const Profile& profile, const Groups& groups,
                                      const ModuleNames& modules) {
  const std::vector<std::string_view> entries = entry_functions(profile);
  absl::flat_hash_map<std::string_view, std::string_view> stable_modules;
  for (const Function& function : profile.symbols.functions()) {
    if (names_its_module(function)) {
      stable_modules[function.module] = function.stable_name.substr(0, function.stable_name.rfind('.'));
    }
  }
  std::vector<Identity> identities;
  identities.reserve(groups.keys.size());
  for (const Groups::Key& key : groups.keys) {
    std::string_view alias = key.file.valid() ? entries[key.file] : stable_modules[key.name];
    if (alias.empty() && groups.grouping == Grouping::module) alias = modules.shared_name(key.name);
    identities.push_back(path_identity(key.name, alias));
  }
  return identities;
}

/// For each line from the first, its text and how many like it come before.
std::vector<std::string> distinct_texts(const SourceFinder& sources, std::string_view file) {
  std::vector<Warning> ignored;
  const std::optional<SourceFile> source = sources.find(file, ignored);
  std::vector<std::string> texts;
  absl::flat_hash_map<std::string_view, std::size_t> earlier;
  for (std::string_view rest = source ? std::string_view(source->bytes) : ""; !rest.empty();) {
    const std::string_view text = trim(take_line(rest));
    texts.push_back(fmt::format("{} {}", earlier[text]++, text));
  }
  return texts;
}

/// A line is known by its text, by its distance from the start of its function, and last by its number.
std::vector<Identity> line_identities(const Run& run, const Groups& lines, const NumberedGroups& functions,
                                      Matcher& file_matcher) {
  const Symbols& symbols = run.profile->symbols;
  const std::vector<std::string_view> entries = entry_functions(*run.profile);
  std::vector<Identity> paths;
  std::vector<std::vector<std::string>> texts;
  for (const std::string_view file : symbols.files()) {
    paths.push_back(path_identity(file, entries[paths.size()]));
    texts.push_back(distinct_texts(run.saved_sources, file));
  }
  const std::vector<std::uint32_t> files = file_matcher.add(std::move(paths));

  std::vector<Identity> identities(lines.keys.size(), {.keys = {"", "", ""}});
  for (std::size_t index = 0; index < lines.of_frame.size(); ++index) {
    if (lines.of_frame[index] == Groups::kNone) continue;
    const Groups::Key& key = lines.keys[lines.of_frame[index]];
    Identity& identity = identities[lines.of_frame[index]];
    const std::uint32_t file = key.file.valid() ? files[key.file] : Groups::kNone;
    if (key.file.valid() && key.line - 1 < texts[key.file].size()) {
      identity.keys[0] = fmt::format("{} {}", file, texts[key.file][key.line - 1]);
    }
    if (const FunctionId id = symbols.frames()[index].function;
        id.valid() && symbols[id].file == key.file && symbols[id].line != 0 && symbols[id].line <= key.line) {
      const std::string offset = fmt::format("{} {}", functions.numbers[id], key.line - symbols[id].line);
      identity.keys[1] = std::max(identity.keys[1], offset);  // The same choice whichever came first.
    }
    identity.keys[2] = fmt::format("{} {}", file, key.line);
    identity.line = key.line;
  }
  return identities;
}

/// `identify` gets a run, its groups, its side and its index there.
template <class Identify>
Numbering number_with(const Sides& sides, Grouping grouping, Matcher matcher, Identify identify) {
  Numbering numbering;
  for (const std::size_t side : {kOld, kNew}) {
    for (const Run& run : sides.runs[side]) {
      Groups groups = group_frames(*run.profile, grouping);
      std::vector<std::uint32_t> numbers =
          matcher.add(identify(run, groups, side, numbering.runs[side].size()));
      numbering.runs[side].push_back({std::move(groups), std::move(numbers)});
    }
  }
  numbering.size = matcher.size();
  return numbering;
}

Numbering number_functions(const Sides& sides) {
  // Some formats have no modules, and their functions should still meet those of one that has.
  const bool with_modules = std::ranges::all_of(sides.runs, [](const std::vector<Run>& runs) {
    return std::ranges::any_of(runs.front().profile->symbols.functions(),
                               [](const Function& function) { return !function.module.empty(); });
  });
  const ModuleNames modules(sides);
  return number_with(sides, Grouping::function, function_matcher(), [&](const Run& run, auto&&...) {
    const Symbols& symbols = run.profile->symbols;
    std::vector<Identity> identities;
    for (const Provenance& provenance : provenances(*run.profile)) {
      const Function& function = symbols.functions()[identities.size()];
      identities.push_back(function_identity(symbols, function, provenance,
                                             with_modules ? modules.shared_name(function.module) : ""));
    }
    return identities;
  });
}

}  // namespace

Numbering number_groups(const Sides& sides, Grouping grouping) {
  if (grouping == Grouping::function) return number_functions(sides);
  if (grouping == Grouping::line) {
    const Numbering functions = number_functions(sides);
    Matcher files = path_matcher();
    return number_with(sides, grouping, Matcher(std::vector(3, Uneven::leave)),
                       [&](const Run& run, const Groups& lines, std::size_t side, std::size_t index) {
                         return line_identities(run, lines, functions.runs[side][index], files);
                       });
  }
  const ModuleNames modules(sides);
  return number_with(sides, grouping, path_matcher(), [&](const Run& run, const Groups& groups, auto...) {
    return path_identities(*run.profile, groups, modules);
  });
}

}  // namespace spent::profile::diff
