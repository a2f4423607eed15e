#include "analysis/profiles.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <span>

#include "analysis/inputs.h"
#include "base/remedy.h"
#include "base/scan.h"
#include "base/text.h"
#include "formats/load.h"
#include "profile/merge.h"
#include "profile/selection.h"

namespace spent::analysis {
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

/// The inputs' names without the folders that all of them are in, which may be a home folder.
std::vector<std::string> short_names(std::span<const formats::Contents> inputs) {
  const auto name_of = [](const formats::Contents& input) {
    return std::string_view(input.name).substr(0, input.name.find_last_not_of('/') + 1);
  };
  std::string_view common = name_of(inputs.front());
  for (const formats::Contents& input : inputs)
    common = {common.begin(), std::ranges::mismatch(common, name_of(input)).in1};
  const std::size_t folders = common.rfind('/') + 1;
  std::vector<std::string> names;
  for (const formats::Contents& input : inputs) {
    const std::string_view name = name_of(input).substr(folders);
    names.push_back(to_utf8(name.starts_with('/') || folders == 1 ? base_name(name) : name));
  }
  return names;
}

/// Replaces the profiles among the inputs with their sum.
void merge_profiles(std::vector<formats::Contents>& inputs, std::string_view run,
                    std::vector<std::string>& notes) {
  const auto others = std::stable_partition(
      inputs.begin(), inputs.end(), [](const formats::Contents& input) { return input.runs != nullptr; });
  if (others - inputs.begin() < 2) return;
  formats::Contents sum{
      .name = fmt::format("{} and {} more", inputs.front().name, others - inputs.begin() - 1),
      .format = inputs.front().format};
  std::vector<profile::Selection> selections;
  std::vector<profile::Part> parts;
  const std::vector<std::string> names = short_names({inputs.begin(), others});
  for (auto input = inputs.begin(); input != others; ++input) {
    const profile::Selection& selection = selections.emplace_back(select_in(*input, run, {}));
    if (!selection.note.empty()) notes.push_back(input->name + ": " + selection.note);
    parts.push_back({selection.profile.get(), {.name = names[parts.size()]}});
    sum.paths.insert(sum.paths.end(), input->paths.begin(), input->paths.end());
    sum.saved_sources.insert(input->saved_sources.begin(), input->saved_sources.end());
    sum.warnings.insert(sum.warnings.end(), input->warnings.begin(), input->warnings.end());
  }
  sum.add_run() = profile::merged(parts, std::string(run));
  inputs.erase(inputs.begin() + 1, others);
  inputs.front() = std::move(sum);
}

}  // namespace

Inputs load_inputs(const std::vector<std::string>& paths, const formats::ReadOptions& reading,
                   const ProfileRequest& request) {
  Inputs inputs{formats::load(paths, reading)};
  if (request.merge) merge_profiles(inputs.all, request.run, inputs.notes);
  return inputs;
}

formats::Needs needs_of_table(const ProfileRequest& request, profile::Grouping grouping) {
  // All of these work on stacks.
  if (!request.filter.empty() || !request.run.empty() || request.merge ||
      grouping == profile::Grouping::track)
    return {};
  return {.only_table = grouping};
}

formats::Contents only_input(std::vector<formats::Contents> inputs) {
  if (inputs.size() == 1) return std::move(inputs.front());
  if (std::ranges::any_of(inputs, [](const formats::Contents& input) { return input.jobs != nullptr; }))
    throw UsageError(
        with_remedy("this takes one profile, and no accounting log beside it", Remedy::price_by_log));
  throw UsageError(
      with_remedy(fmt::format("this takes one profile, not {}", inputs.size()), Remedy::merge_profiles));
}

ChosenProfile choose_profile(formats::Contents contents, const ProfileRequest& request) {
  profile::Selection selection = select_in(contents, request.run, request.filter);
  for (const std::string& text : selection.profile->warnings)
    contents.warnings.push_back({text, contents.name});
  const profile::Metric* metric = &selection.profile->metric(request.metric);
  SourceFinder sources = sources_of(contents, request);
  return {std::move(contents), std::move(selection.profile), metric, std::move(selection.note),
          std::move(sources)};
}

SourceFinder sources_of(const formats::Contents& contents, const ProfileRequest& request) {
  SourceFinder finder = formats::source_finder(contents, request.source_folders);
  if (const std::string& file = request.expr_file; !file.empty()) {
    if (!std::filesystem::is_regular_file(file)) fail_on(file, "no such file, for the text of <expr>");
    finder.supply("<expr>", file);
  }
  return finder;
}

profile::FileId find_file(const profile::Symbols& symbols, std::string_view text) {
  const std::vector<std::string_view>& files = symbols.files();
  const std::initializer_list<std::function<bool(std::string_view)>> tests{
      [&](std::string_view file) { return file == text; },
      [&](std::string_view file) { return base_name(file) == base_name(text); },
      [&](std::string_view file) { return contains(file, text); }};
  for (const auto& matches : tests) {
    if (std::ranges::count_if(files, matches) == 1)
      return profile::FileId(std::ranges::find_if(files, matches) - files.begin());
  }
  std::string message = excerpt(text) + " names no one file of this profile, whose files are:";
  for (const std::string_view file : files) message += "\n  " + visible(file);
  throw Error(message);
}

}  // namespace spent::analysis
