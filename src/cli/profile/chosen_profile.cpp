#include "cli/profile/chosen_profile.h"

#include <algorithm>
#include <filesystem>

#include "base/text.h"
#include "formats/load.h"
#include "profile/merge.h"
#include "profile/selection.h"

namespace spent::cli {
namespace {

profile::Selection select_in(const formats::Contents& contents, std::string_view run,
                             const profile::Filter& filter) {
  require_model(contents, formats::Model::profile);
  try {
    return profile::select_run(contents.runs, run, filter);
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    fail_on(contents.name, error.what());
  }
}

/// Replaces the profiles among the inputs with their sum.
void merge_profiles(std::vector<formats::Contents>& inputs, std::string_view run) {
  const auto others = std::stable_partition(
      inputs.begin(), inputs.end(), [](const formats::Contents& input) { return input.runs != nullptr; });
  if (others - inputs.begin() < 2) return;
  formats::Contents sum{
      .name = fmt::format("{} and {} more", inputs.front().name, others - inputs.begin() - 1),
      .format = inputs.front().format};
  std::vector<profile::Selection> selections;
  std::vector<const profile::Profile*> parts;
  for (auto input = inputs.begin(); input != others; ++input) {
    const profile::Selection& selection = selections.emplace_back(select_in(*input, run, {}));
    if (!selection.note.empty()) print_notice(input->name + ": " + selection.note);
    parts.push_back(selection.profile.get());
    sum.paths.insert(sum.paths.end(), input->paths.begin(), input->paths.end());
    sum.saved_sources.insert(input->saved_sources.begin(), input->saved_sources.end());
    sum.warnings.insert(sum.warnings.end(), input->warnings.begin(), input->warnings.end());
  }
  sum.add_run() = profile::merged(parts, std::string(run));
  inputs.erase(inputs.begin() + 1, others);
  inputs.front() = std::move(sum);
}

}  // namespace

profile::Grouping grouping_named(std::string_view name) {
  using enum profile::Grouping;
  return name == "line" ? line : name == "file" ? file : name == "module" ? module : function;
}

profile::Order order_named(std::string_view name) {
  return name == "total" ? profile::Order::total : profile::Order::self;
}

void ProfileOptions::declare(Options& options) {
  options.insert(
      options.end(),
      {{"--metric", &metric, "NAME", "What to measure by, such as time or alloc"},
       {"--run", &run, "TEXT", "The run (dataset or thread): its name, or a part of just one"},
       {"--focus", &filter.focus, "REGEX",
        "Keep only the stacks with a function, module or file that matches"},
       {"--ignore", &filter.ignore, "REGEX", "Drop the stacks with a match"},
       {"--hide", &filter.hide, "REGEX", "Take matching frames out; their own cost goes to the caller"},
       {"--merge", &merge, "", "Add up several profiles with the same metrics"},
       {"--source", &source_folders, "DIR", "A further folder to find source files in"},
       {"--expr", &expr_file, "FILE", "The text of R's <expr>, the block given to profvis"}});
  input.declare(options);
}

std::vector<formats::Contents> ProfileOptions::load(const std::vector<std::string>& paths) const {
  std::vector<formats::Contents> inputs = input.load(paths);
  if (merge) merge_profiles(inputs, run);
  return inputs;
}

ChosenProfile ProfileOptions::choose(formats::Contents contents) const {
  profile::Selection selection = select_in(contents, run, filter);
  for (const std::string& text : selection.profile->warnings)
    contents.warnings.push_back({text, contents.name});
  const profile::Metric* chosen = &selection.profile->metric(metric);
  SourceFinder finder = sources(contents);
  return {std::move(contents), std::move(selection.profile), chosen, std::move(selection.note),
          std::move(finder)};
}

ChosenProfile ProfileOptions::open(const std::vector<std::string>& paths,
                                   const std::function<void(formats::Contents&)>& amend) const {
  std::vector<formats::Contents> inputs = load(paths);
  if (inputs.size() > 1) {
    if (std::ranges::any_of(inputs, [](const formats::Contents& input) { return input.jobs != nullptr; }))
      throw UsageError(
          "this command reads one profile; to price it by an accounting log, put --jobs before the log");
    throw UsageError(
        fmt::format("this command reads one profile, not {}; --merge adds them up", inputs.size()));
  }
  if (amend) amend(inputs.front());
  ChosenProfile chosen = choose(std::move(inputs.front()));
  print_warnings(chosen.contents.warnings);
  if (!chosen.note.empty()) print_notice(chosen.note);
  return chosen;
}

SourceFinder ProfileOptions::sources(const formats::Contents& contents) const {
  SourceFinder finder = formats::source_finder(contents, source_folders);
  if (!expr_file.empty()) {
    if (!std::filesystem::is_regular_file(expr_file)) fail_on(expr_file, "no such file, which --expr needs");
    finder.supply("<expr>", expr_file);
  }
  return finder;
}

std::string ProfileOptions::as_typed() const {
  return (merge ? " --merge" : "") + option_words("--input-format", {input.format}) +
         option_words("--run", {run}) + option_words("--metric", {metric}) +
         option_words("--focus", {filter.focus}) + option_words("--ignore", {filter.ignore}) +
         option_words("--hide", {filter.hide}) + option_words("--source", source_folders) +
         option_words("--expr", {expr_file});
}

}  // namespace spent::cli
