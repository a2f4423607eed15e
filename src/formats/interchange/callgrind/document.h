#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/string_pool.h"
#include "formats/format.h"
#include "profile/call_graph/call_graph.h"

namespace spent::formats::callgrind {

using profile::ContextId;
using profile::SiteId;
/// An index into Document::text, where 0 is the empty text.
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

struct Event {
  std::string name;
  std::string description;  ///< From its "event:" line, if it has one.
};

/// What a callgrind file says, with its parts added up. A site or a call may occur twice.
struct Document {
  StringPool text;
  std::vector<Context> contexts;
  std::vector<Site> sites;
  std::vector<profile::CallGraph::Call> calls;
  std::vector<Event> events;
  std::vector<profile::CallGraph::Costs> costs;  ///< For each event.
  std::string creator;
  std::string command;
};

Document parse(Reading& reading);

}  // namespace spent::formats::callgrind
