#include "terminal/profile/profile_screen.h"

#include <algorithm>

#include "base/units.h"
#include "terminal/profile/filters.h"

namespace spent::terminal {

using analysis::ProfileRequest;

ProfileScreen::ProfileScreen(Shell& shell, formats::Contents contents, const ProfileRequest& request,
                             ProfileWording wording)
    : model_(std::move(contents), request, std::move(wording)), context_{shell, *this, model_} {
  tabs.push_back({"Summary", make_summary_pane(context_)});
  tabs.push_back({"Flame", make_flame_pane(context_)});
  tabs.push_back({"Functions", make_functions_pane(context_)});
  tabs.push_back({"Tree", make_tree_pane(context_)});
  tabs.push_back({"Callers", make_callers_pane(context_)});
  tabs.push_back({"Source", make_source_pane(context_)});
  tabs.push_back({"Timeline", make_timeline_pane(context_)});
}

std::string ProfileScreen::facts() {
  const std::string& run = model_.profile().name;
  const std::size_t warnings = model_.history().contents().warnings.size() + model_.profile().warnings.size();
  return model_.figures().total_in_words +
         (warnings == 0 ? "" : " · " + count_of(static_cast<double>(warnings), "warning")) +
         (run.empty() ? "" : " · " + run);
}

std::vector<std::string> ProfileScreen::filters() const {
  return filter_phrases(model_.history().request().filter);
}

Bindings ProfileScreen::bindings() {
  const History& history = model_.history();
  const auto toggle = [this](bool profile::Filter::*member) {
    return [this, member] {
      context_.change([&](ProfileRequest& request) { request.filter.*member = !(request.filter.*member); });
    };
  };
  Bindings all{{"u", history.can_undo() ? "undo" : "", "undo the last filter or choice; U redoes it",
                [this, &history] {
                  history.can_undo() ? model_.change(&History::undo) : context_.shell.say("Nothing to undo.");
                }},
               {"U Ctrl-R", "", "",
                [this, &history] {
                  history.can_redo() ? model_.change(&History::redo) : context_.shell.say("Nothing to redo.");
                }},
               {"e", model_.symbols().files().empty() ? "" : "edit", "open $EDITOR at the line",
                [this] { edit_source(); }}};
  const Bindings filters = filter_bindings(context_, [this] {
    const profile::FunctionId function = model_.function();
    return function.valid() ? std::string(model_.symbols()[function].name) : "";
  });
  all.insert(all.end(), filters.begin(), filters.end());
  all.insert(all.end(), {{"m", model_.profile().metrics.size() > 1 ? "metric" : "",
                          "the next metric; M lists them", [this] { next_metric(); }},
                         {"M", "", "", [this] { choose_metric(); }},
                         {"r", history.contents().runs->profiles.size() > 1 ? "run" : "", "choose a run",
                          [this] { choose_run(); }},
                         {"t", model_.profile().tracks.size() > 1 ? "track" : "",
                          "choose a track: a thread or process", [this] { choose_track(context_); }},
                         {"F", "filters", "filter by a pattern or a time, or take a filter off",
                          [this] { choose_filter(context_); }},
                         {"c", "", "collapse recursion", toggle(&profile::Filter::collapse_recursion)},
                         {".", "", "hide the frames of frameworks and of the runtime",
                          toggle(&profile::Filter::hide_internals)}});
  return all;
}

void ProfileScreen::show_lines() {
  model_.select_costliest();
  context_.show_details();
  jumps.clear();
}

void ProfileScreen::next_metric() {
  const std::vector<profile::Metric>& all = model_.profile().metrics;
  if (all.size() == 1) throw Error("This profile has just one metric.");
  const std::string name = all[(&model_.metric() - all.data() + 1) % all.size()].name;
  context_.change([&](ProfileRequest& request) { request.metric = name; });
}

void ProfileScreen::choose_metric() {
  std::vector<Choice> choices;
  for (const profile::Metric& metric : model_.profile().metrics) {
    choices.push_back({metric.name, views::total_in_words(model_.figures().sums, metric),
                       [this, name = metric.name] {
                         context_.change([&](ProfileRequest& request) { request.metric = name; });
                       },
                       &metric == &model_.metric()});
  }
  context_.shell.choose("Metrics", std::move(choices));
}

void ProfileScreen::choose_run() {
  const std::vector<profile::Profile>& runs = model_.history().contents().runs->profiles;
  if (runs.size() < 2) throw Error("This file has just one run.");
  std::vector<Choice> choices;
  choices.reserve(runs.size());
  for (const profile::Profile& run : runs) {
    choices.push_back({run.name, run.benchmark.failure ? "failed" : views::total_in_words(run, run.metric()),
                       [this, &run] {
                         context_.change([&](ProfileRequest& request) {
                           request.run = run.name;
                           request.filter.track = request.filter.window = "";
                         });
                       },
                       run.name == model_.profile().name});
  }
  context_.shell.choose("Runs", std::move(choices));
}

void ProfileScreen::edit_source() {
  const Spot place = model_.place();
  if (!place.file.valid()) throw Error("The selection has no source line.");
  // A recording's copy is of how the file was, and is not the one to change.
  formats::Contents without_copies = model_.history().contents();
  without_copies.saved_sources.clear();
  const std::string_view name = model_.symbols()[place.file];
  std::vector<Warning> doubts;
  SourceMiss miss{};
  const std::optional<SourceFile> file =
      sources_of(without_copies, model_.history().request()).find(name, doubts, &miss);
  if (!file)
    throw Error((model_.source(place.file).file ? "Only the recording's copy is here. " : "") +
                explain(miss, name) + ".");
  context_.shell.edit(file->path, place.line);
}

}  // namespace spent::terminal
