#include "cli/help.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <algorithm>

#include "base/text.h"
#include "cli/arguments/parser.h"
#include "views/terminal.h"

namespace spent::cli {
namespace {

using Entries = std::vector<std::pair<std::string, std::string>>;

void print_entries(Output& out, std::string_view title, const Entries& entries) {
  const views::Terminal terminal = views::Terminal::of(out);
  views::print_section(out, terminal, title);
  std::size_t names = 0;
  for (const auto& [name, help] : entries) names = std::max(names, display_width(name));
  const std::size_t room = std::max<std::size_t>(terminal.prose_width(), names + 34) - names - 4;
  for (const auto& [name, help] : entries) {
    std::string_view label = name;
    for (const std::string& line : wrap(help, room)) {
      out.print("  {}{:{}}{}\n", terminal.paint(views::Style::accent, label), "",
                names - display_width(label) + 2, line);
      label = "";
    }
  }
}

void print_options_and_examples(Output& out, const Description& description, const Options& options) {
  Entries entries;
  for (const bool positional : {true, false}) {
    for (const Option& option : options) {
      if (is_positional(option) == positional)
        entries.emplace_back(option_synopsis(option), option_help(option));
    }
  }
  entries.emplace_back("-h, --help", "Show this help");
  print_entries(out, "Options", entries);
  views::print_section(out, views::Terminal::of(out), "Examples");
  for (const std::string& example : description.examples) out.print("  {}\n", example);
}

void print_introduction(Output& out, std::string_view summary, std::string_view usage) {
  const views::Terminal terminal = views::Terminal::of(out);
  for (const std::string& line : wrap(summary, terminal.prose_width())) out.print("{}\n", line);
  views::print_section(out, terminal, "Usage");
  out.print("  {}\n", usage);
}

}  // namespace

std::string usage_line(const Description& description, const Options& options) {
  std::string line =
      description.name.empty() ? "spent [OPTIONS]" : "spent " + description.name + " [OPTIONS]";
  for (const Option& option : options) {
    if (!is_positional(option)) continue;
    line += option.optional ? " [" + option_synopsis(option) + "]" : " " + option_synopsis(option);
  }
  return line;
}

std::string option_synopsis(const Option& option) {
  if (!is_positional(option)) {
    return absl::StrReplaceAll(option.names, {{",", ", "}}) + (option.value.empty() ? "" : " ") +
           option.value;
  }
  const bool several = std::holds_alternative<std::vector<std::string>*>(option.target);
  return (option.value.empty() ? option.names : option.value) + (several ? "..." : "");
}

std::string option_help(const Option& option) {
  return option.choices.empty() ? option.help : option.help + ": " + absl::StrJoin(option.choices, ", ");
}

void print_help(Output& out, const Description& description, const Options& options) {
  print_introduction(out, description.summary, usage_line(description, options));
  print_options_and_examples(out, description, options);
}

void print_overview(Output& out, const Commands& commands) {
  const Description summary = commands.front()->describe();
  Options options;
  commands.front()->declare(options);
  print_introduction(out, summary.summary, usage_line(summary, options));
  out.write("  spent COMMAND --help\n  spent --version\n");
  Entries entries;
  for (auto command = commands.begin() + 1; command != commands.end(); ++command) {
    entries.emplace_back((*command)->describe().name, (*command)->describe().summary);
  }
  print_entries(out, "Commands", entries);
  print_options_and_examples(out, summary, options);
}

}  // namespace spent::cli
