#pragma once

#include <functional>
#include <string>
#include <vector>

#include "terminal/profile/panes.h"

/// The ways in which a user narrows a profile.
namespace spent::terminal {

/// A phrase for each part of a filter.
std::vector<std::string> filter_phrases(const profile::Filter& filter);

/// The keys that focus on, ignore and hide the function, module or file that has the `name`. `apply` is
/// given the change to make.
Bindings filter_bindings(const std::function<void(const std::function<void(profile::Filter&)>&)>& apply,
                         const std::function<std::string()>& name);
Bindings filter_bindings(const ProfileContext& context, const std::function<std::string()>& name);

void add_focus(const ProfileContext& context, const std::string& pattern);
void keep_track(const ProfileContext& context, const std::string& name);

/// A menu to add a filter by its pattern, or to take one off.
void choose_filter(const ProfileContext& context);
void choose_track(const ProfileContext& context);

}  // namespace spent::terminal
