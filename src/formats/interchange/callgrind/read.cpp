#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/demangle.h"
#include "base/lines.h"
#include "base/scan.h"
#include "base/units.h"
#include "formats/interchange/callgrind/callgrind.h"
#include "formats/interchange/callgrind/document.h"
#include "formats/interchange/roles.h"
#include "formats/interchange/unit_spellings.h"
#include "formats/interchange/writing.h"

namespace spent::formats::callgrind {
namespace {

using profile::CallGraph;
using profile::Role;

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

/// For each context, the lowest line in its own file; 0 if it has none.
std::vector<std::uint32_t> first_lines(const Document& document) {
  std::vector<std::uint32_t> lines(document.contexts.size());
  for (const Site& site : document.sites) {
    std::uint32_t& first = lines[site.context];
    if (site.file == document.contexts[site.context].file && site.line != 0 &&
        (first == 0 || site.line < first))
      first = site.line;
  }
  return lines;
}

/// Moves the document's calls and costs to a graph, and its names to the symbols.
CallGraph take_graph(Document& document, profile::Symbols& symbols) {
  absl::flat_hash_map<Text, profile::FileId> files;
  const auto file = [&](Text text) {
    const auto [entry, added] = files.try_emplace(text);
    if (added && !known(document.text[text]).empty()) entry->second = symbols.add_file(document.text[text]);
    return entry->second;
  };
  CallGraph graph{.calls = std::move(document.calls), .costs = std::move(document.costs)};
  const std::vector<std::uint32_t> lines = first_lines(document);
  for (const Context& context : document.contexts) {
    const auto [name, nested] = plain_name(document.text[context.name], document.creator);
    const std::string readable = name.empty() ? "???" : demangled(name);
    // Cachegrind, which has no calls, gives inlined code a file of its own without changing the function.
    const std::string_view distinction = graph.calls.empty() ? "" : known(document.text[context.file]);
    const profile::FileId home = file(context.file);
    const profile::Function function{readable, known(document.text[context.object]), home,
                                     home.valid() ? lines[graph.contexts.size()] : 0, kind_by_name(name)};
    graph.contexts.push_back({symbols.add_function(function, distinction), nested});
  }
  graph.sites.reserve(document.sites.size());
  for (const Site& site : document.sites) {
    const profile::RangeId line = symbols.add_line(file(site.file), site.line);
    graph.sites.push_back({site.context, symbols.add_frame({graph.contexts[site.context].function, line})});
  }
  document.text = {};
  document.sites = std::vector<Site>();
  return graph;
}

/// Writers put the unit last in an event's name, "Time_(10ns)", or in its description, "sysTime (elapsed
/// ms)".
std::optional<ScaledUnit> unit_of(const Event& event, std::string_view creator) {
  if (creator.starts_with("xdebug 2") && event.name == "Time") return ScaledUnit{unit::kMicroseconds};
  if (creator.starts_with("xdebug 2") && event.name == "Memory") return ScaledUnit{unit::kBytes};
  for (std::string_view text : {std::string_view(event.name), std::string_view(event.description)}) {
    if (text.ends_with(')')) text.remove_suffix(1);
    if (const auto unit = unit_spelt(text.substr(text.find_last_of("( ") + 1))) return unit;
  }
  return std::nullopt;
}

/// An event that counts multiples of a unit stays as written, and gains a twin in that unit.
void add_metrics(const Document& document, CallGraph& graph, profile::Profile& profile) {
  std::vector<std::size_t> shown;  // For each event.
  for (const Event& event : document.events) {
    const ScaledUnit unit = unit_of(event, document.creator).value_or(ScaledUnit{unit::kCount});
    shown.push_back(unit.factor == 1 ? profile.add_metric(event.name, unit.name,
                                                          role_of(event.name, unit.name, Role::work))
                                     : profile.add_metric(event.name, unit::kCount, Role::count));
  }
  for (std::size_t event = 0; event < shown.size(); ++event) {
    const auto unit = unit_of(document.events[event], document.creator);
    if (!unit || unit->factor == 1) continue;
    const std::string name = unit->name == unit::kBytes ? "memory" : "time";
    if (profile.find_metric(name) != nullptr) continue;
    shown[event] =
        profile.add_metric(name, unit->name, role_of(profile.metrics[event].name, unit->name, Role::work));
    CallGraph::Costs scaled = graph.costs[event];
    for (double& cost : scaled.self) cost *= unit->factor;
    for (double& cost : scaled.inclusive) cost *= unit->factor;
    graph.costs.push_back(std::move(scaled));
  }
  // Valgrind's memory reports start with the bytes in use, which are 0 after a program without leaks.
  const auto with_cost = std::ranges::find_if(shown, [&](std::size_t metric) {
    return std::ranges::any_of(graph.costs[metric].self, [](double cost) { return cost != 0; });
  });
  profile.default_metric = with_cost == shown.end() ? shown.front() : *with_cost;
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
  Document document = parse(reading);
  profile::Profile& profile = reading.contents.add_run();
  if (!document.command.empty()) profile.info.emplace_back("command", document.command);
  if (!document.creator.empty()) profile.info.emplace_back("creator", document.creator);
  profile.how_to_get_lines = "Compile with -g.";
  CallGraph graph = take_graph(document, profile.symbols);
  add_metrics(document, graph, profile);

  std::optional<std::size_t> call_counts;
  // The counts in our own files only mark a line as a call.
  if (!document.creator.starts_with("spent") && profile.find_metric("calls") == nullptr &&
      std::ranges::any_of(graph.calls, [](const CallGraph::Call& call) { return call.count > 0; })) {
    call_counts = profile.add_metric("calls", unit::kCount, Role::count, profile::Adding::self_only);
  }
  add_call_graph(graph, profile, call_counts, reading.options.needs.only_table);
}

}  // namespace spent::formats::callgrind
