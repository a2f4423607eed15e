#include "cli/profile/profile_options.h"

#include <utility>

#include "profile/window.h"

namespace spent::cli {

profile::Grouping grouping_named(std::string_view name) {
  using enum profile::Grouping;
  if (name == "track") return track;
  return name == "line" ? line : name == "file" ? file : name == "module" ? module : function;
}

profile::Order order_named(std::string_view name) {
  return name == "total" ? profile::Order::total : profile::Order::self;
}

void ProfileOptions::declare(Options& options) {
  options.insert(
      options.end(),
      {{"--metric", &metric, "NAME", "What to measure by, such as time or alloc"},
       {"--run", &run, "TEXT", "The run, such as a dataset: its name, or a part of just one"},
       {"--track", &filter.track, "TEXT",
        "Keep only the threads or processes whose name has this text; =NAME keeps that one"},
       {"--window", &filter.window, "FROM..TO",
        "Keep only this stretch of the run: 1.5s..4s, ..200ms, 2min.."},
       {"--focus", &filter.focus, "REGEX",
        "Keep only the stacks with a function, module or file that matches"},
       {"--also-focus", &filter.also_focus, "REGEX",
        "Of those, only the ones with this match too; may be repeated"},
       {"--ignore", &filter.ignore, "REGEX", "Drop the stacks with a match"},
       {"--hide", &filter.hide, "REGEX", "Take matching frames out; their own cost goes to the caller"},
       {"--hide-internals", &filter.hide_internals, "",
        "Hide the frames of frameworks and of the language's runtime"},
       {"--collapse", &filter.collapse_recursion, "", "Fold each recursion into the function's first frame"},
       {"--merge", &merge, "", "Add up several profiles with the same metrics"},
       {"--source", &source_folders, "DIR", "A further folder to find source files in"},
       {"--expr", &expr_file, "FILE", "The text of R's <expr>, the block given to profvis"}});
  input.declare(options);
}

void ProfileOptions::check_patterns() const {
  check_pattern(filter.focus, "--focus");
  check_pattern(filter.ignore, "--ignore");
  check_pattern(filter.hide, "--hide");
  for (const std::string& focus : filter.also_focus) check_pattern(focus, "--also-focus");
  if (!filter.window.empty()) profile::parse_window(filter.window);
}

std::vector<formats::Contents> ProfileOptions::load(const std::vector<std::string>& paths) const {
  check_patterns();
  analysis::Inputs inputs = input.read(
      paths, [this](const auto& files, const auto& reading) { return load_inputs(files, reading, *this); });
  for (const std::string& note : inputs.notes) print_notice(note);
  return std::move(inputs.all);
}

analysis::ChosenProfile ProfileOptions::choose(formats::Contents contents) const {
  analysis::ChosenProfile chosen = choose_profile(std::move(contents), *this);
  print_warnings(chosen.contents.warnings);
  if (!chosen.note.empty()) print_notice(chosen.note);
  return chosen;
}

std::string ProfileOptions::as_typed() const {
  return (merge ? " --merge" : "") + option_words("--input-format", {input.format}) +
         option_words("--run", {run}) + option_words("--track", {filter.track}) +
         option_words("--metric", {metric}) + option_words("--focus", {filter.focus}) +
         option_words("--also-focus", filter.also_focus) + option_words("--ignore", {filter.ignore}) +
         option_words("--hide", {filter.hide}) + option_words("--window", {filter.window}) +
         (filter.hide_internals ? " --hide-internals" : "") +
         (filter.collapse_recursion ? " --collapse" : "") + option_words("--source", source_folders) +
         option_words("--expr", {expr_file});
}

}  // namespace spent::cli
