#include "views/html/program/program_document.h"

#include <algorithm>
#include <numeric>

#include "base/lines.h"
#include "program/analysis.h"
#include "views/answer.h"
#include "views/program/graph.h"
#include "views/program/outline.h"

namespace spent::views::html {
namespace {

using program::NodeId;

/// The program's text as the page holds it: its own lines only, with long literals shortened.
class PageText {
 public:
  explicit PageText(const program::Program& program) : whole_(program.text()) {
    const program::Span root = program[program.root()].span;
    read_ = whole_.substr(0, root.begin).rfind('\n') + 1;
    line_ = root.line;
    line_numbers.push_back(line_);
    for (std::size_t index = 0; index < program.size(); ++index) {
      const program::Node& node = program[NodeId(index)];
      if (node.kind == program::Kind::array && node.span.end - node.span.begin > kLongestLiteral)
        shorten(node.span);
    }
    keep_until(std::min(whole_.find('\n', root.end), whole_.size()));
  }

  /// Where an offset of the program's text is in the page's, which counts in UTF-16.
  std::size_t offset(std::size_t original) const {
    const auto after = std::partition_point(
        anchors_.begin(), anchors_.end(), [&](const Anchor& anchor) { return anchor.original <= original; });
    return after[-1].kept + (original - after[-1].original);
  }

  std::string text;
  std::vector<double> line_numbers;

 private:
  static constexpr std::size_t kLongestLiteral = 240;
  /// From here to the next anchor, a byte is one unit of UTF-16.
  struct Anchor {
    std::size_t original = 0;
    std::size_t kept = 0;
  };

  bool inside_character(std::size_t at) const { return at < whole_.size() && (whole_[at] & 0xc0) == 0x80; }

  void keep_until(std::size_t end) {
    anchors_.push_back({read_, units_});
    for (; read_ < end || inside_character(read_); ++read_) {
      const auto byte = static_cast<unsigned char>(whole_[read_]);
      text += whole_[read_];
      if (!inside_character(read_)) units_ += byte >= 0xf0 ? 2 : 1;
      if (byte >= 0x80) anchors_.push_back({read_ + 1, units_});
      if (byte == '\n') line_numbers.push_back(++line_);
    }
  }

  void shorten(const program::Span& literal) {
    const std::string_view start = whole_.substr(literal.begin, kLongestLiteral / 2);
    keep_until(literal.begin + std::min(start.rfind(','), start.size() - 1) + 1);
    text += "…]";
    units_ += 2;
    line_ += count_newlines(whole_.substr(read_, literal.end - read_));
    read_ = literal.end;
  }

  std::string_view whole_;
  std::size_t read_ = 0;
  std::size_t units_ = 0;
  double line_ = 0;
  std::vector<Anchor> anchors_;
};

/// The tree in columns, children before their parent. Returns the row of each node.
std::vector<std::size_t> add_tree(Document& document, const program::Program& program, const PageText& text) {
  std::vector<std::size_t> row_of(program.size());
  std::vector<double> categories, labels, details, sizes, begins, ends;
  StringPool strings;
  const auto add = [&](const ProgramNode& node, double size) {
    const program::Span& span = program[NodeId(node.id)].span;
    row_of[node.id] = sizes.size();
    categories.push_back(strings.intern(node.category));
    labels.push_back(strings.intern(node.label));
    details.push_back(strings.intern(node.detail));
    sizes.push_back(size);
    begins.push_back(static_cast<double>(text.offset(span.begin)));
    ends.push_back(static_cast<double>(text.offset(span.end)));
    return size;
  };
  program.tree().fold([&](const ProgramNode& node) { return add(node, 1); },
                      [&](const ProgramNode& node, const std::vector<double>& children) {
                        return add(node, std::accumulate(children.begin(), children.end(), 1.0));
                      });
  document.add_column("category", categories);
  document.add_column("label", labels);
  document.add_column("detail", details);
  document.add_column("size", sizes);
  document.add_column("begin", begins);
  document.add_column("end", ends);
  document.json().key("strings").begin_array();
  for (std::uint32_t index = 0; index < strings.size(); ++index) document.json().text(strings[index]);
  document.json().end_array();
  return row_of;
}

}  // namespace

void add_program(Report& report, std::string_view name, const program::Analysis& analysis,
                 const std::vector<Warning>& warnings) {
  Document& document = report.add("program", name);
  const PageText text(analysis.program);
  const std::vector<std::size_t> row_of = add_tree(document, analysis.program, text);
  const std::vector<program::Step>& steps = analysis.flow.steps;
  document.add_column("line_number", text.line_numbers);
  document.add_column("step_node", steps.size(), [&](std::size_t step) { return row_of[steps[step].node]; });
  document.add_column("finding_step", analysis.findings.size(),
                      [&](std::size_t index) -> std::size_t { return analysis.findings[index].step; });

  JsonWriter& json = document.json();
  json.key("text").text(text.text);
  write_graph(json.key("graph"), analysis);
  json.member("metrics", program_metrics(analysis))
      .member("findings", to_value(plain_findings(analysis)))
      .member("warnings", to_value(analysis.with_warnings(warnings)));
}

}  // namespace spent::views::html
