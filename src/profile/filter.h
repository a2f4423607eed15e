#pragma once

#include <string>
#include <vector>

#include "profile/profile.h"

namespace spent::profile {

/// Regular expressions, as in pprof; an empty one does nothing. A frame matches if one is found in its
/// function's name, its module or its file.
struct Filter {
  std::string focus;   ///< Keeps only the stacks with a frame that matches.
  std::string ignore;  ///< Drops the stacks with a frame that matches.
  std::string hide;    ///< Takes matching frames out of their stacks; their own cost goes to the caller.
  std::string track;   ///< No pattern: keeps the tracks whose name has this text, or is all that follows "=".
  std::vector<std::string> also_focus;  ///< A stack needs a match of each of these too.
  std::string window;                   ///< No pattern: keeps this stretch of time, as parse_window reads it.
  bool hide_internals = false;          ///< Hides the frames of a framework or of the language's runtime.
  /// A function that comes back, directly or through others, continues in its first frame.
  bool collapse_recursion = false;

  bool operator==(const Filter&) const = default;
  bool empty() const { return *this == Filter(); }
};

/// The pattern that matches this text and no other.
std::string exact_pattern(std::string_view text);

/// How a filter goes about its work.
struct Filtering {
  unsigned threads = 1;
  /// Stacks that hiding or collapsing makes the same become one, and others keep the file's numbers. A view
  /// that merges stacks anyway can save that work, unless costs of both signs would cancel.
  bool join = true;
};

/// What the filter leaves. Totals are those of what is left, and a metric that relied on stated figures
/// becomes an estimate.
Profile filtered(const Profile& profile, const Filter& filter, const Filtering& how = {});

/// The same for the tracks that are marked. The heap's censuses go, unless all are.
Profile only_tracks(const Profile& profile, const std::vector<bool>& tracks);

}  // namespace spent::profile
