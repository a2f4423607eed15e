#include <algorithm>

#include "base/text.h"
#include "base/units.h"
#include "formats/interchange/svg/svg.h"
#include "formats/interchange/writing.h"
#include "profile/call_tree.h"

namespace spent::formats::svg {
namespace {

using profile::Kind;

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
  const profile::TreeNode* node = nullptr;
  double x = 0;
  double width = 0;
};

/// Rounded totals and the peaks of bands can add up to more than their parent, and are then narrowed to fit.
std::vector<Box> lay_out(const std::vector<profile::TreeNode>& nodes, double total) {
  struct Room {
    double children = 0;  ///< The sum of their totals.
    double next_x = 0;
    double scale = 0;
  };
  std::vector<Room> rooms(nodes.size() + 1);
  const auto room_above = [&](const profile::TreeNode& node) -> Room& {
    return rooms[node.parent.value_or(nodes.size())];
  };
  const auto open = [](Room& room, double x, double width, double cost) {
    room.next_x = x;
    room.scale = share(width, std::max(cost, room.children));
  };
  for (const profile::TreeNode& node : nodes) room_above(node).children += std::max(node.total, 0.0);
  open(rooms.back(), kMargin, kGraphWidth, total);

  std::vector<Box> boxes;
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    Room& room = room_above(nodes[index]);
    const Box box{&nodes[index], room.next_x, std::max(nodes[index].total, 0.0) * room.scale};
    room.next_x += box.width;
    open(rooms[index], box.x, box.width, box.node->total);
    if (box.width >= kNarrowestBox) boxes.push_back(box);
  }
  if (boxes.size() > kMostBoxes) {
    std::stable_sort(boxes.begin(), boxes.end(),
                     [](const Box& a, const Box& b) { return a.width > b.width; });
    boxes.resize(kMostBoxes);
  }
  return boxes;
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
  const std::string label = visible(name);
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
    const auto nodes = profile::call_tree(exporting_.profile, metric_,
                                          {.max_depth = kMostRows, .min_share = kNarrowestBox / kGraphWidth});
    const std::vector<Box> boxes = lay_out(nodes, total_);
    std::size_t rows = 0;
    for (const Box& box : boxes) rows = std::max<std::size_t>(rows, box.node->depth + 1);

    draw_heading(rows);
    draw_box("all", fmt::format("all\n{}", amount(total_)), "all", kMargin, kGraphWidth, 0);
    for (const Box& box : boxes) {
      const profile::Function& function = symbols_[box.node->function];
      draw_box(function.name, tooltip(*box.node), colour_class(function), box.x, box.width,
               box.node->depth + 1);
    }
    out_.write("</svg>\n");
  }

 private:
  void draw_heading(std::size_t rows) {
    const double height = kGraphTop + static_cast<double>(rows + 1) * kRowHeight + kMargin;
    const std::string title = escape_xml(elide_middle(visible(exporting_.title), 100));
    out_.print(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img" aria-label="Flame graph of {2}">
{3}<rect class="page" width="100%" height="100%" fill="#fcfbf9"/>
<text class="heading" x="{4}" y="32">{2}</text>
<text class="note" x="{4}" y="52">{5}</text>
)",
               kWidth, height, title, kStyle, kMargin, escape_xml(note(rows)));
  }

  std::string note(std::size_t rows) const {
    std::string text = fmt::format("{}: {} · ", visible(metric_.name), format_quantity(total_, metric_.unit));
    text += metric_.adding == profile::Adding::peak ? "width is each band's own peak"
                                                    : "width is cost, and callees hang below their callers";
    if (metric_.accuracy == profile::Accuracy::tree_estimated)
      text += " · an estimate: the input has calls but no stacks";
    if (metric_.accuracy == profile::Accuracy::estimated) text += " · an estimate";
    if (metric_.accuracy == profile::Accuracy::rounded) text += " · from rounded figures";
    if (rows == kMostRows)
      text += fmt::format(" · only the outer {} frames are drawn", format_count(kMostRows));
    return text + " · hover for figures";
  }

  std::string amount(double value) const {
    const std::string quantity = format_quantity(value, metric_.unit);
    if (metric_.unit == unit::kPercent) return quantity;
    const std::string noun = metric_.unit == unit::kCount ? " " + visible(metric_.name) : "";
    return fmt::format("{}{} ({})", quantity, noun, format_quantity(share(value, total_), unit::kFraction));
  }

  std::string tooltip(const profile::TreeNode& node) const {
    const profile::Function& function = symbols_[node.function];
    std::string text =
        fmt::format("{}\ntotal {}\nself {}", visible(function.name), amount(node.total), amount(node.self));
    if (function.kind != Kind::ordinary) text.append("\n").append(profile::kind_name(function.kind));
    if (!function.module.empty()) text += "\n" + visible(function.module);
    if (function.file.valid()) text += "\n" + visible(symbols_[function.file]);
    if (function.file.valid() && function.line != 0) text += fmt::format(":{}", function.line);
    return text;
  }

  void draw_box(std::string_view name, std::string_view tooltip, std::string_view colour, double x,
                double width, std::size_t row) {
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
