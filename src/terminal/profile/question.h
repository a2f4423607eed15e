#pragma once

#include <functional>
#include <string>

#include "analysis/profiles.h"

namespace spent::terminal {

/// What a pane shows of a profile, for the command line to put into words.
struct ProfileQuestion {
  enum class View : std::uint8_t { summary, flame, top, tree, callers, source, events };

  View view = View::summary;
  std::string subject;  ///< The function, or the file.
  profile::Grouping grouping = profile::Grouping::function;
  profile::Order order = profile::Order::self;
  bool inverted = false;
};

using ProfileWording = std::function<std::string(const ProfileQuestion&, const analysis::ProfileRequest&)>;

}  // namespace spent::terminal
