#include "cli/summary.h"

#include "cli/shared_options.h"
#include "views/answer.h"
#include "views/program/outline.h"

namespace spent::cli {
namespace {

Value dialect_value(program::Dialect dialect) {
  if (dialect == program::Dialect::unknown) return {};
  return dialect == program::Dialect::since_1_3 ? "1.3 or later" : "before 1.3";
}

void write_program_summary(const formats::Contents& contents, const program::Analysis& analysis,
                           Output& out) {
  views::Summary summary{.kind = "program", .format = contents.format};
  summary.info = {{"release", dialect_value(contents.program->dialect)}};
  summary.metrics = views::program_metrics(analysis);
  summary.findings = views::plain_findings(analysis);
  views::add_counts(summary.more, analysis.counts);
  views::write_summary(out, summary, analysis.with_warnings(contents.warnings));
}

}  // namespace

void summarise_program(const formats::Contents& contents, const SummaryTarget& target) {
  constexpr std::size_t kScreenRows = 20;
  const program::Analysis analysis(*contents.program, contents.program->kernel_times, contents.name);
  print_warnings(analysis.warnings);
  if (target.format == views::TableFormat::json) return write_program_summary(contents, analysis, target.out);
  if (target.format != views::TableFormat::table) {
    return views::write_table(target.out, views::outline_table(analysis, target.format), target.format);
  }
  views::print_heading(target.out, target.terminal, contents.name, contents.format,
                       views::program_facts(analysis));
  views::print_outline(target.out, target.terminal, analysis, kScreenRows);
  const std::string command = "spent program " + target.arguments;
  views::print_next_steps(
      target.out, target.terminal,
      {{"spent explore " + target.arguments, "all of it, in this terminal"},
       {command, "every operation"},
       {command + " --tree", "the whole tree"},
       {"spent report " + target.arguments + " --open", "the data flow, tree and text side by side"}});
}

}  // namespace spent::cli
