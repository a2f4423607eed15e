#include <algorithm>

#include "base/buckets.h"
#include "base/scan.h"
#include "formats/interchange/folded/folded.h"
#include "formats/interchange/writing.h"

namespace spent::formats::folded {
namespace {

using profile::kRoot;
using profile::NodeId;

/// The format has no escapes, so a name must not look like two frames, or like a frame and a count.
void mend_name(std::string& name) {
  remove_line_ends(name);
  std::replace(name.begin(), name.end(), ';', ':');
  const std::size_t before_number = name.find_last_not_of("0123456789.");
  if (before_number != std::string::npos && is_blank(name[before_number])) name[before_number] = '_';
}

/// What is still to be written of a node: its own line, or the lines of all that it calls.
struct Part {
  std::string text;  ///< The node's name and what follows it in those lines, by which they are sorted.
  NodeId callees_of;
  std::size_t prefix = 0;  ///< The length of the callers' text.
};

}  // namespace

bool resembles_export(std::string_view head) { return !head.starts_with('#') && sniff(head); }

void write(Exporting& exporting) {
  const profile::Metric& metric = exporting.metric;
  const WholeNumbers whole(metric);
  warn_if_sums_mislead(exporting, metric);
  warn_if_negative(exporting, metric);
  warn_if_scaled(exporting, metric, whole);

  const std::vector<std::string> names = distinct_names(exporting.profile.symbols, mend_name);
  const FunctionTree stacks(exporting.profile);
  const std::vector<double> self = stacks.self_costs(metric);
  const Buckets children(self.size(), self.size() - 1,
                         [&](std::size_t item) { return stacks.tree.parent(NodeId(item + 1)); });
  if (whole(self[kRoot]) > 0) exporting.out.print(" {}\n", whole(self[kRoot]));

  std::string line;
  for (std::vector<Part> parts{{.callees_of = kRoot}}; !parts.empty();) {
    const Part part = std::move(parts.back());
    parts.pop_back();
    line.resize(part.prefix);
    line += part.text;
    if (!part.callees_of.valid()) {
      if (line.starts_with('#')) exporting.out.put(' ');  // Or it would be a comment.
      exporting.out.write(line);
      continue;
    }
    const std::size_t first = parts.size();
    for (const std::uint32_t item : children[part.callees_of]) {
      const NodeId node(item + 1);
      const std::string& name = names[stacks.function(node)];
      if (whole(self[node]) > 0)
        parts.push_back({fmt::format("{} {}\n", name, whole(self[node])), {}, line.size()});
      if (!children[node].empty()) parts.push_back({name + ';', node, line.size()});
    }
    std::sort(parts.begin() + first, parts.end(),
              [](const Part& a, const Part& b) { return a.text > b.text; });
  }
}

}  // namespace spent::formats::folded
