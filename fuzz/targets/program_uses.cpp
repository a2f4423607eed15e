#include "targets/uses.h"
#include "views/html/program/program_document.h"
#include "views/program/graph.h"
#include "views/program/outline.h"
#include "views/program/tree.h"

namespace spent::fuzz {
namespace {

void show_outline(Output& out, const program::Analysis& analysis) {
  views::program_facts(analysis);
  views::print_outline(out, {}, analysis, 0);
  show_table(out, views::outline_table(analysis, views::TableFormat::csv));
}

void show_graph(Output& out, const program::Analysis& analysis) {
  views::write_graph_dot(out, analysis);
  Output text;
  JsonWriter json(text);
  views::write_graph(json, analysis);
  require_json(text.text());
}

void show_tree(Output& out, const program::Analysis& analysis) {
  const ProgramTree tree = analysis.program.tree();
  views::print_program_tree(out, {}, tree, 0);
  views::write_program_tree_dot(out, tree, 0);
  JsonWriter json(out);
  json.begin_object();
  views::write_program_tree(json, tree, 0);
}

void show_page(Output& out, const program::Analysis& analysis) {
  views::html::Report report;
  add_program(report, "input", analysis, {});
  report.write(out);
}

}  // namespace

std::vector<Use> program_uses(const formats::Contents& contents) {
  std::vector<Use> uses;
  for (const auto show : {show_outline, show_graph, show_tree, show_page}) {
    uses.emplace_back([&contents, show](Output& out) {
      show(out, program::Analysis(*contents.program, contents.program->kernel_times, contents.name));
    });
  }
  return uses;
}

}  // namespace spent::fuzz
