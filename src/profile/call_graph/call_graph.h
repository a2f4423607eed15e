#pragma once

#include <optional>
#include <vector>

#include "base/id.h"
#include "profile/profile.h"

/// For formats that hold the cost of each call from one function to another, but no stacks.
namespace spent::profile {

using ContextId = Id<struct ContextTag>;
using SiteId = Id<struct SiteTag>;

struct CallGraph {
  /// A function, or a part of its calls that the file lists apart, such as those from one caller.
  struct Context {
    FunctionId function;
    bool nested = false;         ///< Whether it holds only calls made while the function was already running.
    bool always_called = false;  ///< Whether the file says that it is no root.
  };
  /// A line of a context, or all of it if the file has no lines. The frame is of the context's function.
  struct Site {
    ContextId context;
    FrameId frame;
  };
  struct Call {
    SiteId site;
    ContextId callee;
    double count = 0;
  };
  struct Costs {
    std::vector<double> self;       ///< For each site.
    std::vector<double> inclusive;  ///< For each call.
  };

  // A site or a call may occur more than once, and then adds up.
  std::vector<Context> contexts;
  std::vector<Site> sites;
  std::vector<Call> calls;
  std::vector<Costs> costs;  ///< For each of the profile's first metrics.

  ContextId caller(const Call& call) const { return sites[call.site].context; }
};

/// Fills a profile that has its symbols and metrics, and no stacks yet. The totals of functions, lines and
/// calls are stated, and the tree is an estimate; with `only_table`, what that table does not need is left
/// out. The number of calls to each function goes to the metric `call_counts`, if there is one.
void add_call_graph(const CallGraph& graph, Profile& profile, std::optional<std::size_t> call_counts,
                    std::optional<Grouping> only_table);

}  // namespace spent::profile
