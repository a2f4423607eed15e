#include <algorithm>
#include <cmath>

#include "base/buckets.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/interchange/svg/svg.h"
#include "formats/interchange/writing.h"
#include "profile/aggregate.h"

namespace spent::formats::svg {
namespace {

using profile::Kind;
using profile::NodeId;

// In pixels.
constexpr double kWidth = 1200;
constexpr double kMargin = 16;
constexpr double kGraphWidth = kWidth - 2 * kMargin;
constexpr double kGraphTop = 68;
constexpr double kRowHeight = 19;
constexpr double kCharacterWidth = 6.7;
constexpr double kNarrowestBox = 0.2;

constexpr std::size_t kMostRows = 1000;
constexpr std::size_t kMostBoxes = 200'000;
constexpr unsigned kWarmColours = 6;

constexpr std::string_view kStyle = R"(<style>
text{font:11px ui-monospace,"DejaVu Sans Mono",Menlo,Consolas,monospace;fill:#26211c;pointer-events:none}
.page{fill:#fcfbf9}
.heading{font:600 17px system-ui,sans-serif;fill:#1f2328}
.note{font:12px system-ui,sans-serif;fill:#59636e}
g rect{rx:2px}
g:hover rect{stroke:#1f2328}
.w0{fill:#f7b678}.w1{fill:#f9cb7c}.w2{fill:#f4a582}.w3{fill:#fad9a0}.w4{fill:#efbf6b}.w5{fill:#f6b99b}
.gc{fill:#b9a7e0}.idle{fill:#d5d9de}.runtime{fill:#9fc4e4}.jit{fill:#a3d3a5}.copy{fill:#8fd3cd}
.internal,.place,.all{fill:#dcd5ca}
@media(prefers-color-scheme:dark){
.page{fill:#16181c}.heading{fill:#e8eaed}.note{fill:#9aa4af}g:hover rect{stroke:#fff}
}
</style>
)";

struct Box {
  NodeId node = profile::kRoot;  ///< In the tree of functions.
  std::size_t row = 0;
  double x = 0;
  double width = 0;
};

bool at_limit(const std::vector<Box>& boxes) {
  return boxes.back().row == kMostRows || boxes.size() >= kMostBoxes;
}

/// Row by row, and only as far as boxes can be seen. Rounded totals and the peaks of bands can add up to
/// more than their parent, and are then narrowed to fit.
std::vector<Box> lay_out(const profile::StackTree& tree, const std::vector<double>& totals) {
  const Buckets children(tree.size(), tree.size() - 1,
                         [&](std::size_t item) { return tree.parent(NodeId(item + 1)); });
  std::vector<Box> boxes{{.x = kMargin, .width = kGraphWidth}};
  std::vector<NodeId> callees;
  for (std::size_t next = 0; next < boxes.size(); ++next) {
    const Box parent = boxes[next];
    if (parent.row == boxes.back().row && at_limit(boxes)) break;  // A row that was begun is finished.
    callees.clear();
    double sum = 0;
    for (const std::uint32_t item : children[parent.node]) {
      callees.emplace_back(item + 1);
      sum += std::max(totals[item + 1], 0.0);
    }
    std::stable_sort(callees.begin(), callees.end(),
                     [&](NodeId a, NodeId b) { return totals[a] > totals[b]; });
    const double whole = std::max(totals[parent.node], sum);
    double x = parent.x;
    for (const NodeId callee : callees) {
      // The share comes first, since pixels over a tiny cost can overflow.
      const double width = totals[callee] > 0 ? share(totals[callee], whole) * parent.width : 0;
      if (std::isnan(width) || width < kNarrowestBox) break;
      x += boxes.emplace_back(Box{callee, parent.row + 1, x, width}).width;
    }
  }
  return boxes;
}

std::vector<double> totals_of(const FunctionTree& stacks, const profile::Profile& profile,
                              const profile::Metric& metric) {
  const std::vector<double> by_frame = profile::node_totals(profile, metric);
  std::vector<double> totals(stacks.tree.size());
  totals[profile::kRoot] = metric.total();
  for (NodeId node{1}; node < by_frame.size(); node = NodeId(node + 1)) {
    if (stacks.nodes[node] != stacks.nodes[profile.tree.parent(node)])
      totals[stacks.nodes[node]] += by_frame[node];
  }
  // A picture needs room for callees even where, as with entries, a total does not include them.
  if (metric.adding != profile::Adding::self_only) return totals;
  return profile::subtree_sums(stacks.tree.parents(), stacks.self_costs(metric));
}

/// The same name has the same colour in every graph.
std::string colour_class(const profile::Function& function) {
  if (function.kind != Kind::ordinary) return std::string(profile::kind_name(function.kind));
  unsigned hash = 0;
  for (const char c : function.name) hash = hash * 31 + static_cast<unsigned char>(c);
  return fmt::format("w{}", (hash ^ hash >> 16) % kWarmColours);
}

/// "cmd/compile/ssa.Compile" is better known by its end, and "f(int, long)" by its start.
std::string fitted(std::string_view name, double width) {
  constexpr std::size_t kShortestLabel = 3;
  const auto columns = static_cast<std::size_t>(std::max(width - 7, 0.0) / kCharacterWidth);
  if (columns < kShortestLabel) return {};
  std::string label = visible(name);
  if (display_width(label) <= columns) return label;
  const std::size_t slash = label.substr(0, label.find_first_of("( <[")).rfind('/');
  const bool has_package = slash != std::string::npos && label.find('.', slash) != std::string::npos;
  return elide_end(has_package ? "…" + label.substr(slash + 1) : label, columns);
}

class Drawing {
 public:
  explicit Drawing(Exporting& exporting)
      : exporting_(exporting),
        metric_(exporting.metric),
        symbols_(exporting.profile.symbols),
        out_(exporting.out),
        total_(metric_.total()) {}

  void draw() {
    const FunctionTree stacks(exporting_.profile);
    const std::vector<double> selves = stacks.self_costs(metric_);
    const std::vector<double> totals = totals_of(stacks, exporting_.profile, metric_);
    const std::vector<Box> boxes = lay_out(stacks.tree, totals);

    draw_heading(boxes.back().row, at_limit(boxes));
    draw_box(boxes[0], "all", "all\n" + amount(total_), "all");
    for (const Box& box : std::span(boxes).subspan(1)) {
      const profile::Function& function = symbols_[stacks.function(box.node)];
      draw_box(box, function.name, tooltip(function, selves[box.node], totals[box.node]),
               colour_class(function));
    }
    out_.write("</svg>\n");
  }

 private:
  void draw_heading(std::size_t rows, bool cut) {
    const double height = kGraphTop + static_cast<double>(rows + 1) * kRowHeight + kMargin;
    const std::string title = escape_xml(elide_middle(visible(exporting_.title), 100));
    out_.print(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img" aria-label="Flame graph of {2}">
{3}<rect class="page" width="100%" height="100%" fill="#fcfbf9"/>
<text class="heading" x="{4}" y="32">{2}</text>
<text class="note" x="{4}" y="52">{5}</text>
)",
               kWidth, height, title, kStyle, kMargin, escape_xml(note(rows, cut)));
  }

  std::string note(std::size_t rows, bool cut) const {
    std::string text = fmt::format("{}: {} · ", visible(metric_.name), format_quantity(total_, metric_.unit));
    text += metric_.adding == profile::Adding::peak ? "width is each band's own peak"
                                                    : "width is cost, and callees hang below their callers";
    if (metric_.accuracy == profile::Accuracy::tree_estimated)
      text += " · an estimate: the input has calls but no stacks";
    if (metric_.accuracy == profile::Accuracy::estimated) text += " · an estimate";
    if (metric_.accuracy == profile::Accuracy::rounded) text += " · from rounded figures";
    if (cut)
      text += fmt::format(" · only the outer {} frames are drawn", format_count(static_cast<double>(rows)));
    return text + " · hover for figures";
  }

  std::string amount(double value) const {
    std::string quantity = format_quantity(value, metric_.unit);
    if (metric_.unit == unit::kPercent) return quantity;
    const std::string noun = metric_.unit == unit::kCount ? " " + visible(metric_.name) : "";
    return fmt::format("{}{} ({})", quantity, noun, format_quantity(share(value, total_), unit::kFraction));
  }

  std::string tooltip(const profile::Function& function, double self, double total) const {
    std::string text =
        fmt::format("{}\ntotal {}\nself {}", visible(function.name), amount(total), amount(self));
    if (function.kind != Kind::ordinary) text.append("\n").append(profile::kind_name(function.kind));
    if (!function.module.empty()) text += "\n" + visible(function.module);
    if (function.file.valid()) text += "\n" + visible(symbols_[function.file]);
    if (function.file.valid() && function.line != 0) text += fmt::format(":{}", function.line);
    return text;
  }

  void draw_box(const Box& box, std::string_view name, std::string_view tooltip, std::string_view colour) {
    const auto [node, row, x, width] = box;
    const double y = kGraphTop + static_cast<double>(row) * kRowHeight;
    const double gap = std::min(1.0, width / 4);
    out_.print(R"(<g><title>{}</title><rect class="{}" x="{:.2f}" y="{}" width="{:.2f}" height="18"/>)",
               escape_xml(tooltip), colour, x, y, width - gap);
    if (const std::string label = fitted(name, width); !label.empty()) {
      out_.print(R"(<text x="{:.1f}" y="{}">{}</text>)", x + 4, y + 13, escape_xml(label));
    }
    out_.write("</g>\n");
  }

  Exporting& exporting_;
  const profile::Metric& metric_;
  const profile::Symbols& symbols_;
  Output& out_;
  const double total_;
};

}  // namespace

void write(Exporting& exporting) {
  warn_if_negative(exporting, exporting.metric);
  Drawing(exporting).draw();
}

}  // namespace spent::formats::svg
