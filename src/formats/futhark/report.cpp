#include "base/scan.h"
#include "formats/futhark/futhark.h"
#include "formats/futhark/report_visitor.h"

namespace spent::formats::futhark {

bool sniff_report(std::string_view head) {
  head = trim_left(head);
  if (!take_prefix(head, "{")) return false;
  const std::size_t events = head.find("\"events\"");
  // In speedscope's files and in bench files, other keys lead to the events.
  const bool nested = std::min(head.find("\"datasets\""), head.find("\"profiles\"")) < events;
  return !nested && (events != std::string_view::npos || trim_left(head).starts_with("\"memory\":")) &&
         (contains(head, "\"memory\"") || contains(head, "\"duration\"") ||
          trim_left(head).starts_with("\"events\""));
}

void read_report(Reading& reading) {
  profile::Profile& profile = reading.contents.add_run();
  ReportVisitor visitor(profile, reading.diagnostics, 0);
  const JsonEnd end = read_json(reading.input, visitor, JsonDialect::shallow);
  check_end(end, !profile.timeline.nodes.empty(), reading.diagnostics);
  visitor.finish();
}

}  // namespace spent::formats::futhark
