#include "normalise/own_files.h"

#include <algorithm>
#include <array>

#include "base/compression.h"
#include "base/lines.h"
#include "base/scan.h"
#include "formats/registry.h"
#include "formats/syslog/normaliser.h"

namespace spent::normalise {
namespace {

/// A kill may have cut even the first line anywhere.
bool starts_with_own_json(std::string_view head) {
  constexpr std::array<std::string_view, 5> kOpenings = {R"({"message":")", R"({"torque":{)", R"({"lmod":{)",
                                                         R"({"snoopy":{)", R"({"shorewall":{)"};
  const bool whole_line = contains(head, "\n");
  // Other programs' logs start with a message too.
  if (whole_line && head.starts_with(kOpenings[0])) return contains(head, R"(,"syslog_abspri":)");
  return std::ranges::any_of(kOpenings, [&](std::string_view opening) {
    return head.starts_with(opening) || opening.starts_with(head);
  });
}

bool has_readable_line(std::string_view head) {
  formats::syslog::Normaliser normaliser;
  JsonLines ignored;
  while (!head.empty()) {
    if (normaliser.convert(take_line(head), ignored)) return true;
  }
  return false;
}

bool is_other_input(std::string_view head) {
  return std::ranges::any_of(formats::all_formats(), [&](const formats::Format& format) {
    // A damaged record is an unreadable line, and a loose format fits many a message.
    const bool resembles_log = format.name == "torque" || format.name == "pbs";
    return !resembles_log && (!format.loose || contains(head, ";")) && format.sniff(head);
  });
}

bool is_document(std::string_view head) {
  const bool from_rsyslog = contains(head, R"("msg")");
  return (head.starts_with('{') && !from_rsyslog) || head.starts_with("<!") || head.starts_with("<?xml") ||
         head.starts_with("\177ELF");
}

}  // namespace

OutputKind json_lines_kind() { return {"a file of JSON lines", starts_with_own_json}; }

OutputKind failed_lines_kind() {
  return {"a file of unreadable lines", [](std::string_view head) {
            return !is_compressed(head) && !is_document(head) && !is_other_input(head) &&
                   !has_readable_line(head);
          }};
}

}  // namespace spent::normalise
