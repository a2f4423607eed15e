#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/id.h"
#include "base/string_pool.h"
#include "formats/format.h"

namespace spent::formats::callgrind {

using ContextId = Id<struct ContextTag>;
using SiteId = Id<struct SiteTag>;
/// An index into CallGraph::text, where 0 is the empty text.
using Text = std::uint32_t;

/// A function as the file names it: "f", or "f'2" for its deeper recursive calls, or "f'caller'caller".
struct Context {
  Text name = 0;
  Text object = 0;
  Text file = 0;
};

/// A line in a context; inlined code is in another file than its function.
struct Site {
  ContextId context;
  Text file = 0;
  std::uint32_t line = 0;
};

struct Call {
  SiteId site;
  ContextId callee;
  double count = 0;
};

struct Event {
  std::string name;
  std::vector<double> self;       ///< For each site.
  std::vector<double> inclusive;  ///< For each call.
};

/// What a callgrind file says, with its parts added up. A site or a call may occur twice.
struct CallGraph {
  StringPool text;
  std::vector<Context> contexts;
  std::vector<Site> sites;
  std::vector<Call> calls;
  std::vector<Event> events;
  std::string creator;
  std::string command;

  ContextId caller(const Call& call) const { return sites[call.site].context; }
};

CallGraph parse(Reading& reading);

}  // namespace spent::formats::callgrind
