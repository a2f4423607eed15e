#include "terminal/profile/filters.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"
#include "profile/tracks.h"

namespace spent::terminal {
namespace {

using profile::Filter;
using FilterEdit = std::function<void(Filter&)>;

void edit_filter(const ProfileContext& context, const FilterEdit& edit) {
  context.change([&](analysis::ProfileRequest& request) { edit(request.filter); });
}

void focus_on(Filter& filter, const std::string& pattern) {
  if (filter.focus.empty()) filter.focus = pattern;
  if (filter.focus != pattern && std::ranges::count(filter.also_focus, pattern) == 0)
    filter.also_focus.push_back(pattern);
}

void add_alternative(std::string& patterns, const std::string& pattern) {
  patterns += (patterns.empty() ? "" : "|") + pattern;
}

/// Exact names are shown as names, and any other pattern as it is.
std::string readable(const std::string& pattern) {
  std::string names;
  std::string again;
  for (std::string_view rest = pattern; take_prefix(rest, "^");) {
    std::string name;
    for (; !rest.empty() && rest.front() != '$'; rest.remove_prefix(1)) {
      if (rest.front() == '\\' && rest.size() > 1) rest.remove_prefix(1);
      name += rest.front();
    }
    names += (names.empty() ? "" : ", ") + name;
    add_alternative(again, profile::exact_pattern(name));
    take_prefix(rest, "$|");
  }
  return elide_middle(visible(again == pattern ? names : "/" + pattern + "/"), 40);
}

struct FilterPart {
  std::string phrase;
  FilterEdit remove;
};

std::vector<FilterPart> parts_of(const Filter& filter) {
  std::vector<FilterPart> parts;
  const auto add = [&](std::string Filter::*member, const std::string& phrase) {
    if (!(filter.*member).empty())
      parts.push_back({phrase, [member](Filter& each) { (each.*member).clear(); }});
  };
  add(&Filter::track, "track " + filter.track.substr(filter.track.starts_with('=') ? 1 : 0));
  add(&Filter::window, "window " + filter.window);
  add(&Filter::focus, "focus " + readable(filter.focus));
  for (const std::string& focus : filter.also_focus)
    parts.push_back(
        {"focus " + readable(focus), [focus](Filter& each) { std::erase(each.also_focus, focus); }});
  add(&Filter::ignore, "ignore " + readable(filter.ignore));
  add(&Filter::hide, "hide " + readable(filter.hide));
  if (filter.hide_internals)
    parts.push_back({"internals hidden", [](Filter& each) { each.hide_internals = false; }});
  if (filter.collapse_recursion)
    parts.push_back({"recursion collapsed", [](Filter& each) { each.collapse_recursion = false; }});
  return parts;
}

/// The run before any track is picked from it.
std::shared_ptr<const profile::Profile> whole_run(const History& history) {
  return select_run(history.contents().runs, history.request().run).profile;
}

}  // namespace

std::vector<std::string> filter_phrases(const Filter& filter) {
  std::vector<std::string> phrases;
  for (FilterPart& part : parts_of(filter)) phrases.push_back(std::move(part.phrase));
  return phrases;
}

Bindings filter_bindings(const std::function<void(const FilterEdit&)>& apply,
                         const std::function<std::string()>& name) {
  const auto by = [&](void (*add)(Filter&, const std::string&)) {
    return [=] {
      const std::string text = name();
      if (text.empty()) throw Error("Nothing with a name is selected.");
      apply([&](Filter& filter) { add(filter, profile::exact_pattern(text)); });
    };
  };
  return {{"f", "focus", "focus: keep only the stacks that have it", by(focus_on)},
          {"i", "ignore", "ignore the stacks that have it",
           by([](Filter& filter, const std::string& pattern) { add_alternative(filter.ignore, pattern); })},
          {"H x", "hide", "hide its frames; their cost goes to the caller",
           by([](Filter& filter, const std::string& pattern) { add_alternative(filter.hide, pattern); })}};
}

Bindings filter_bindings(const ProfileContext& context, const std::function<std::string()>& name) {
  return filter_bindings([context](const FilterEdit& edit) { edit_filter(context, edit); }, name);
}

void add_focus(const ProfileContext& context, const std::string& pattern) {
  edit_filter(context, [&](Filter& filter) { focus_on(filter, pattern); });
}

void keep_track(const ProfileContext& context, const std::string& name) {
  const auto run = whole_run(context.model.history());
  const auto holders = std::ranges::count_if(
      run->tracks, [&](const profile::Track& track) { return contains(track.name, name); });
  edit_filter(context, [&](Filter& filter) { filter.track = (holders > 1 ? "=" : "") + name; });
}

void choose_filter(const ProfileContext& context) {
  const auto asking = [&](const std::string& label, void (*set)(Filter&, const std::string&)) {
    return [=] {
      context.shell.open(std::make_unique<Prompt>(label, "", [=](const std::string& text) {
        if (!text.empty()) edit_filter(context, [&](Filter& filter) { set(filter, text); });
      }));
    };
  };
  std::vector<Choice> choices{
      {"Focus on a pattern", "keep the stacks with a match", asking("Focus on (regex): ", focus_on)},
      {"Ignore a pattern", "drop the stacks with a match",
       asking("Ignore (regex): ",
              [](Filter& filter, const std::string& text) { add_alternative(filter.ignore, text); })},
      {"Hide a pattern", "take out the frames that match",
       asking("Hide (regex): ",
              [](Filter& filter, const std::string& text) { add_alternative(filter.hide, text); })},
      {"Window of time", "such as 1.5s..4s",
       asking("Window (FROM..TO): ", [](Filter& filter, const std::string& text) { filter.window = text; })}};
  const std::vector<FilterPart> parts = parts_of(context.model.history().request().filter);
  for (const FilterPart& part : parts)
    choices.push_back({"Take off: " + part.phrase, "", [=] { edit_filter(context, part.remove); }});
  if (parts.size() > 1)
    choices.push_back(
        {"Take off all", "", [=] { edit_filter(context, [](Filter& filter) { filter = {}; }); }});
  context.shell.choose("Filters", std::move(choices));
}

void choose_track(const ProfileContext& context) {
  const auto run = whole_run(context.model.history());
  if (run->tracks.size() < 2) throw Error("This profile has just one thread or process.");
  const profile::Metric* chosen = run->find_metric(context.model.metric().name);
  const profile::Metric& metric =
      chosen != nullptr && divides_by_track(*run, *chosen) ? *chosen : run->metrics.front();
  const std::string& kept = context.model.history().request().filter.track;
  std::vector<Choice> choices{{"all tracks", format_quantity(metric.total(), metric.unit),
                               [=] { edit_filter(context, [](Filter& filter) { filter.track.clear(); }); },
                               kept.empty()}};
  for (const profile::Row& row : top_rows(*run, metric, profile::Grouping::track, profile::Order::self)) {
    const std::string name(row.name);
    choices.push_back({name, format_quantity(row.self, metric.unit), [=] { keep_track(context, name); },
                       kept == name || kept == "=" + name});
  }
  context.shell.choose("Tracks", std::move(choices));
}

}  // namespace spent::terminal
