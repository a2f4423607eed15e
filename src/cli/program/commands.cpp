#include <algorithm>

#include "analysis/kernel_times.h"
#include "cli/command.h"
#include "cli/shared_options.h"
#include "views/answer.h"
#include "views/program/graph.h"
#include "views/program/outline.h"
#include "views/program/tree.h"

namespace spent::cli {
namespace {

class ProgramCommand : public Command {
 public:
  Description describe() const override {
    return {"program",
            "Show what an Accelerate program became after fusion",
            {"spent program dotp.acc", "spent program dotp.acc --tree --depth 6",
             "spent program dotp.acc exec.log --graph | dot -Tsvg > flow.svg"}};
  }

  void declare(Options& options) override {
    options.push_back(files_argument(paths_, "What `show` printed, and any -ddump-exec logs of its runs"));
    options.push_back({"--tree", &tree_, "", "Show the whole labelled tree instead of the outline"});
    options.push_back({"--depth", &depth_, "N", "Show only N levels of the tree (0: all)"});
    options.push_back({"--graph", &graph_, "", "Write the data flow between arrays, as DOT or JSON"});
    options.push_back(format_option(format_, {"dot"}));
    input_.declare(options);
  }

  int run() override {
    check_usage();
    const std::vector<formats::Contents> inputs = input_.load(paths_);
    const formats::Contents& contents = the_program(inputs);
    const program::Analysis analysis(*contents.program, analysis::kernel_times(*contents.program, inputs),
                                     contents.name);
    const std::vector<Warning> warnings = analysis.with_warnings(input_warnings(inputs));
    print_warnings(warnings);

    Output out = Output::standard_output();
    if (format_ == "json") {
      write_json(out, analysis, warnings);
    } else {
      write_text(out, analysis, contents);
    }
    out.finish();
    return 0;
  }

 private:
  bool wants_tree() const { return tree_ || depth_.has_value(); }

  void check_usage() const {
    if (graph_ && wants_tree())
      throw UsageError("--graph shows the data flow, and --tree and --depth the tree: choose one");
    if ((graph_ || wants_tree()) && (format_ == "csv" || format_ == "markdown")) {
      throw UsageError("--format " + format_ + " is for the outline; a tree or a graph can be dot or json");
    }
  }

  static const formats::Contents& the_program(const std::vector<formats::Contents>& inputs) {
    const auto is_program = [](const formats::Contents& contents) { return contents.program != nullptr; };
    if (std::count_if(inputs.begin(), inputs.end(), is_program) > 1) {
      throw UsageError("give one program at a time; `spent report` takes several");
    }
    const auto found = std::find_if(inputs.begin(), inputs.end(), is_program);
    if (found == inputs.end()) analysis::require_model(inputs.front(), formats::Model::program);
    return *found;
  }

  static std::vector<Warning> input_warnings(const std::vector<formats::Contents>& inputs) {
    std::vector<Warning> warnings;
    for (const formats::Contents& contents : inputs) {
      warnings.insert(warnings.end(), contents.warnings.begin(), contents.warnings.end());
      if (contents.program || analysis::has_kernel_times(contents)) continue;
      warnings.push_back(
          {"not used, since it has no kernels with hashes; log them with +ACC -ddump-exec -dverbose, "
           "in a release after 1.3",
           contents.name});
    }
    return warnings;
  }

  void write_json(Output& out, const program::Analysis& analysis,
                  const std::vector<Warning>& warnings) const {
    JsonWriter json(out);
    views::begin_answer(json);
    Value::Object members;
    views::add_counts(members, analysis.counts);
    json.members(members).member("findings", views::to_value(views::plain_findings(analysis)));
    views::write_graph(json.key("graph"), analysis);
    if (!graph_) views::write_program_tree(json, analysis.program.tree(), depth_.value_or(0));
    views::end_answer(json, warnings);
  }

  void write_text(Output& out, const program::Analysis& analysis, const formats::Contents& contents) const {
    if (graph_) return views::write_graph_dot(out, analysis);
    if (format_ == "dot")
      return views::write_program_tree_dot(out, analysis.program.tree(), depth_.value_or(0));
    const views::Terminal terminal = views::Terminal::of(out);
    if (wants_tree())
      return views::print_program_tree(out, terminal, analysis.program.tree(), depth_.value_or(0));
    const views::TableFormat format = views::table_format(format_);
    if (format != views::TableFormat::table)
      return views::write_table(out, views::outline_table(analysis, format), format);
    views::print_heading(out, terminal, contents.name, contents.format, views::program_facts(analysis));
    views::print_outline(out, terminal, analysis, 0);
  }

  std::vector<std::string> paths_;
  bool tree_ = false;
  bool graph_ = false;
  std::optional<std::size_t> depth_;
  std::string format_ = "table";
  InputOptions input_;
};

}  // namespace

void add_program_commands(Commands& commands) { commands.push_back(std::make_unique<ProgramCommand>()); }

}  // namespace spent::cli
