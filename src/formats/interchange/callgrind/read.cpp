#include <algorithm>

#include "base/demangle.h"
#include "base/lines.h"
#include "base/scan.h"
#include "base/units.h"
#include "formats/interchange/callgrind/callgrind.h"
#include "formats/interchange/callgrind/named_graph.h"
#include "formats/interchange/roles.h"
#include "formats/interchange/writing.h"

namespace spent::formats::callgrind {
namespace {

struct PlainName {
  std::string_view name;
  bool nested = false;
};

/// Valgrind writes "f'2" for recursion and appends "'caller" for --separate-callers. From other writers
/// only the first is believed, since names such as Haskell's foldl' hold apostrophes too.
PlainName plain_name(std::string_view name, std::string_view creator) {
  if (creator.starts_with("spent")) return {name};
  for (std::size_t at = name.find('\'', 1); at != std::string_view::npos; at = name.find('\'', at + 1)) {
    std::string_view rest = name.substr(at + 1);
    const bool is_lifetime = contains("<&( ", name.substr(at - 1, 1));  // Rust's Iter<'a>.
    if (rest.empty() || is_lifetime) continue;
    const bool nested = parse_integer(take_until(rest, '\'')).has_value();
    if (nested || creator.starts_with("callgrind")) return {name.substr(0, at), nested};
  }
  return {name};
}

std::string_view known(std::string_view text) { return text == "???" ? std::string_view() : text; }

void add_symbols(NamedGraph& graph, profile::Symbols& symbols) {
  absl::flat_hash_map<Text, profile::FileId> files;
  const auto file = [&](Text text) {
    const auto [entry, added] = files.try_emplace(text);
    if (added && !known(graph.text[text]).empty()) entry->second = symbols.add_file(graph.text[text]);
    return entry->second;
  };
  std::vector<std::uint32_t> first_lines(graph.contexts.size());
  for (const Site& site : graph.sites) {
    std::uint32_t& first = first_lines[site.context];
    if (site.file == graph.contexts[site.context].file && site.line != 0 && (first == 0 || site.line < first))
      first = site.line;
  }

  for (std::size_t index = 0; index < graph.contexts.size(); ++index) {
    const Context& context = graph.contexts[index];
    const auto [name, nested] = plain_name(graph.text[context.name], graph.creator);
    const std::string readable = name.empty() ? "???" : demangled(name);
    // Cachegrind, which has no calls, gives inlined code a file of its own without changing the function.
    const std::string_view distinction = graph.calls.empty() ? "" : known(graph.text[context.file]);
    const profile::FileId home = file(context.file);
    graph.functions.push_back(
        symbols.add_function({readable, known(graph.text[context.object]), home,
                              home.valid() ? first_lines[index] : 0, kind_by_name(name)},
                             distinction));
    graph.nested.push_back(nested);
  }
  graph.frames.reserve(graph.sites.size());
  graph.entries.resize(graph.contexts.size());
  for (const Site& site : graph.sites) {
    graph.frames.push_back(
        symbols.add_frame({graph.functions[site.context], symbols.add_line(file(site.file), site.line)}));
    if (!graph.entries[site.context].valid()) graph.entries[site.context] = graph.frames.back();
  }
  for (std::size_t context = 0; context < graph.entries.size(); ++context) {
    if (!graph.entries[context].valid())
      graph.entries[context] = symbols.add_frame({graph.functions[context]});
  }
}

/// Xdebug and pprof put the unit in the event's name.
std::string_view unit_of(std::string_view event) {
  if (event.ends_with("(bytes)") || event.ends_with("(B)")) return unit::kBytes;
  if (event.ends_with("(ns)")) return unit::kNanoseconds;
  if (event.ends_with("(us)")) return unit::kMicroseconds;
  if (event.ends_with("(ms)")) return unit::kMilliseconds;
  if (event.ends_with("(s)")) return unit::kSeconds;
  return unit::kCount;
}

}  // namespace

bool sniff(std::string_view head) {
  while (!head.empty()) {
    const std::string_view line = trim(take_line(head));
    if (line == "# callgrind format" || line.starts_with("events:")) return true;
    const std::size_t key_end = line.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
    const bool is_header = key_end > 0 && key_end < line.size() && line[key_end] == ':';
    if (!is_header && !line.empty() && !line.starts_with('#') && !line.starts_with("====")) return false;
  }
  return false;
}

void read(Reading& reading) {
  NamedGraph graph{parse(reading)};
  profile::Profile& profile = reading.contents.add_run();
  if (!graph.command.empty()) profile.info.emplace_back("command", graph.command);
  if (!graph.creator.empty()) profile.info.emplace_back("creator", graph.creator);
  profile.how_to_get_lines = "Compile with -g.";
  add_symbols(graph, profile.symbols);
  graph.text = {};

  for (const Event& event : graph.events) {
    const std::string_view unit = unit_of(event.name);
    profile.add_metric(event.name, unit, role_of(event.name, unit, profile::Role::work));
  }
  // The counts in our own files only mark a line as a call.
  const bool counts_calls =
      !graph.creator.starts_with("spent") && !profile.find_metric("calls") &&
      std::any_of(graph.calls.begin(), graph.calls.end(), [](const Call& call) { return call.count > 0; });
  if (counts_calls)
    profile.add_metric("calls", unit::kCount, profile::Role::count, profile::Adding::self_only);
  const std::optional<profile::Grouping> only_table = reading.options.needs.only_table;
  if (!graph.calls.empty()) {
    state_totals(graph, profile, only_table);
    for (std::size_t event = 0; event < graph.events.size(); ++event)
      profile.metrics[event].accuracy = profile::Accuracy::tree_estimated;
  }
  profile::Metric* const calls = counts_calls ? &profile.metrics.back() : nullptr;
  if (only_table == profile::Grouping::function || only_table == profile::Grouping::line) {
    profile.keep_only_table(*only_table);
    add_flat_costs(graph, profile, calls);
  } else {
    estimate_tree(graph, profile, calls);
  }
}

}  // namespace spent::formats::callgrind
