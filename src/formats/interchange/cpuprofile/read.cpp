#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/units.h"
#include "formats/interchange/cpuprofile/cpuprofile.h"
#include "formats/interchange/cpuprofile/document.h"
#include "formats/interchange/whole_json.h"
#include "profile/profile.h"

namespace spent::formats::cpuprofile {
namespace {

using profile::Kind;
using profile::kRoot;
using profile::NodeId;

Kind kind_of(const Node& node) {
  if (node.name == "(garbage collector)") return Kind::gc;
  if (node.name == "(idle)") return Kind::idle;
  if (node.name == "(program)") return Kind::runtime;
  return Kind::ordinary;
}

class Builder {
 public:
  Builder(Document document, Diagnostics& diagnostics, profile::Profile& profile)
      : document_(std::move(document)),
        diagnostics_(diagnostics),
        profile_(profile),
        places_(document_.nodes.size()) {}

  void build() {
    if (document_.nodes.empty()) diagnostics_.fail(0, "the cpuprofile has no nodes");
    link_nodes();
    for (std::size_t index = 0; index < places_.size(); ++index) add_to_tree(index);
    if (document_.nodes.front().bytes) return add_bytes();
    profile_.add_metric("samples", unit::kCount, profile::Role::samples);
    if (document_.duration) profile_.info.emplace_back("duration_seconds", *document_.duration / 1e6);
    profile_.timeline.origin = document_.start;
    if (document_.samples.empty()) return add_hits();

    for (std::uint32_t& sample : document_.samples) {
      sample = static_cast<std::uint32_t>(index_of(sample));
      ++places_[sample].samples;
    }
    if (document_.times.size() == document_.samples.size()) return add_timed_samples();
    if (!document_.times.empty())
      diagnostics_.warn(0, "there is not one time for each sample, so times were left out");
    for (const std::uint32_t sample : document_.samples) profile_.add_sample(next_leaf(sample), {1});
  }

 private:
  /// What is worked out about one of the document's nodes.
  struct Place {
    std::optional<std::size_t> parent;
    NodeId node;
    profile::FunctionId function;
    double samples = 0;
    double ticks = 0;
    // How far next_leaf() has come.
    double samples_given = 0;
    double ticks_passed = 0;
    std::size_t line = 0;
  };

  std::size_t index_of(std::uint32_t id) const {
    const auto entry = indexes_.find(id);
    if (entry == indexes_.end())
      diagnostics_.fail(0, fmt::format("the cpuprofile has no node with the id {}", id));
    return entry->second;
  }

  void link_nodes() {
    const std::vector<Node>& nodes = document_.nodes;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
      if (nodes[index].id && !indexes_.try_emplace(*nodes[index].id, index).second) {
        diagnostics_.fail(0, fmt::format("two nodes have the id {}", *nodes[index].id));
      }
      places_[index].parent = nodes[index].enclosing_index;
      for (const LineTicks& line : nodes[index].lines) places_[index].ticks += line.ticks;
    }
    for (std::size_t index = 0; index < nodes.size(); ++index) {
      if (nodes[index].parent_id) places_[index].parent = index_of(*nodes[index].parent_id);
      for (const std::uint32_t child : nodes[index].child_ids) places_[index_of(child)].parent = index;
    }
  }

  /// Adds the node and, outermost first, those of its ancestors that are not there yet.
  void add_to_tree(std::size_t index) {
    std::vector<std::size_t> missing;
    for (std::optional at = index; at && !places_[*at].node.valid(); at = places_[*at].parent) {
      missing.push_back(*at);
      if (missing.size() > places_.size()) diagnostics_.fail(0, "the cpuprofile's nodes form a cycle");
    }
    for (auto at = missing.rbegin(); at != missing.rend(); ++at) {
      Place& place = places_[*at];
      const Node& node = document_.nodes[*at];
      if (!place.parent && node.name == "(root)") {
        place.node = kRoot;
        continue;
      }
      place.function = add_function(node);
      const NodeId parent = place.parent ? places_[*place.parent].node : kRoot;
      place.node = profile_.tree.child(parent, profile_.symbols.add_frame({place.function}));
    }
  }

  profile::FunctionId add_function(const Node& node) {
    const profile::Function function{
        .name = node.name.empty() ? "(anonymous)" : std::string_view(node.name),
        .file = node.url.empty() ? profile::FileId() : profile_.symbols.add_file(node.url),
        .line = node.url.empty() ? 0 : node.line,
        .kind = kind_of(node)};
    return profile_.symbols.add_function(function, fmt::format("{}:{}:{}", node.url, node.line, node.column));
  }

  NodeId node_at_line(const Place& place, std::uint32_t line) {
    if (place.node == kRoot) return kRoot;
    profile::Symbols& symbols = profile_.symbols;
    const auto frame =
        symbols.add_frame({place.function, symbols.add_line(symbols[place.function].file, line)});
    return profile_.tree.child(profile_.tree.parent(place.node), frame);
  }

  /// V8 counts a node's ticks by line but does not say which sample fell where, and the two counts differ
  /// slightly. So the node's samples are dealt to its lines in turn, in proportion to their ticks.
  NodeId next_leaf(std::size_t index) {
    Place& place = places_[index];
    if (place.ticks == 0) return place.node;
    const std::vector<LineTicks>& lines = document_.nodes[index].lines;
    const double tick = (place.samples_given++ + 0.5) / place.samples * place.ticks;
    while (place.line + 1 < lines.size() && place.ticks_passed + lines[place.line].ticks <= tick) {
      place.ticks_passed += lines[place.line++].ticks;
    }
    return node_at_line(place, lines[place.line].line);
  }

  void add_bytes() {
    profile_.add_metric("inuse_space", unit::kBytes, profile::Role::live_memory);
    for (std::size_t index = 0; index < places_.size(); ++index)
      profile_.metrics[0].add(places_[index].node, document_.nodes[index].bytes.value_or(0));
  }

  void add_hits() {
    for (std::size_t index = 0; index < places_.size(); ++index) {
      double left = document_.nodes[index].hits;
      for (const LineTicks& line : document_.nodes[index].lines) {
        const double ticks = std::min<double>(line.ticks, left);
        profile_.metrics[0].add(node_at_line(places_[index], line.line), ticks);
        left -= ticks;
      }
      profile_.metrics[0].add(places_[index].node, left);
    }
  }

  /// A sample lasts until the next in time; the last until the end, but no longer than any other.
  void add_timed_samples() {
    const std::vector<double>& times = document_.times;
    std::vector<std::uint32_t> order(times.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return times[a] < times[b]; });

    profile_.default_metric = profile_.add_metric("time", unit::kMicroseconds, profile::Role::wall_time);
    if (document_.start) profile_.timeline.origin = *document_.start + times[order.front()];
    const double to_end = std::max(document_.duration.value_or(0) - times[order.back()], 0.0);
    double longest = order.size() == 1 ? to_end : 0;
    for (std::size_t at = 0; at < order.size(); ++at) {
      const double length =
          at + 1 < order.size() ? times[order[at + 1]] - times[order[at]] : std::min(to_end, longest);
      longest = std::max(longest, length);
      profile_.add_sample(next_leaf(document_.samples[order[at]]), {1, length});
    }
  }

  Document document_;
  Diagnostics& diagnostics_;
  profile::Profile& profile_;
  std::vector<Place> places_;
  absl::flat_hash_map<std::uint32_t, std::size_t> indexes_;
};

}  // namespace

bool sniff(std::string_view head) {
  if (has_json_key(head, "traceEvents")) return false;  // A trace may hold pieces of a profile.
  if (has_json_key(head, "nodes") || has_json_key(head, "head")) {
    if (has_json_key(head, "functionName")) return true;
  }
  return has_json_key(head, "startTime") &&
         (has_json_key(head, "samples") || has_json_key(head, "timeDeltas"));
}

void build(Document document, Diagnostics& diagnostics, profile::Profile& profile) {
  Builder(std::move(document), diagnostics, profile).build();
}

void read(Reading& reading) {
  build(read_document(reading), reading.diagnostics, reading.contents.add_run());
}

}  // namespace spent::formats::cpuprofile
