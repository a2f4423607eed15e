#include <utility>

#include "base/lines.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/r/r.h"
#include "formats/r/stacks.h"

namespace spent::formats::r {
namespace {

struct Allocation {
  double bytes = 0;
  bool is_page = false;  ///< A fresh page for small objects, whose size R does not give.
};

/// "800048 :" or "new page:".
std::optional<Allocation> take_allocation(std::string_view& text) {
  if (take_prefix(text, "new page:")) return Allocation{.is_page = true};
  std::string_view rest = text;
  const auto bytes = take_integer(rest);
  if (!bytes || !take_prefix(rest, " :")) return std::nullopt;
  text = rest;
  return Allocation{static_cast<double>(*bytes)};
}

/// Forked workers write one file in blocks, so a record may break off anywhere and another start there. This
/// is where the line's last record starts, if that is after a name has opened.
std::optional<std::size_t> find_spliced_record(std::string_view line) {
  const std::size_t first_name = line.find('"');
  if (first_name == std::string_view::npos) return std::nullopt;
  const std::size_t colon = line.ends_with(':') ? line.size() - 1 : line.rfind(":\"");
  if (colon == std::string_view::npos || colon < first_name) return std::nullopt;
  std::string_view before = line.substr(0, colon);
  if (constexpr std::string_view kPage = "new page"; before.ends_with(kPage)) return colon - kPage.size();
  return before.ends_with(' ') && take_last_integer(before) ? std::optional(before.size()) : std::nullopt;
}

}  // namespace

bool sniff_rprofmem(std::string_view head) {
  std::string_view line = trim_right(take_line(head));
  return take_allocation(line) && (line.empty() || line.starts_with('"') || take_allocation(line));
}

void read_rprofmem(Reading& reading) {
  profile::Profile& profile = reading.contents.add_run();
  profile.add_metric("alloc", unit::kBytes, profile::Role::allocation);
  profile.add_metric("vectors", unit::kCount, profile::Role::count);
  profile.add_metric("pages", unit::kCount, profile::Role::count);
  const auto add = [&](const Allocation& allocation, profile::NodeId node) {
    profile.add_sample(node,
                       {allocation.bytes, allocation.is_page ? 0.0 : 1.0, allocation.is_page ? 1.0 : 0.0});
  };

  Stacks stacks(profile, reading.diagnostics);
  LineReader lines(reading.input);
  for (std::string_view line; lines.next(line);) {
    std::string_view rest = trim(line);
    if (rest.empty()) continue;
    if (const auto start = find_spliced_record(rest)) {
      reading.diagnostics.damage(lines.number(),
                                 "a record breaks off where another starts, and was dropped; forked workers "
                                 "need a file each");
      rest.remove_prefix(*start);
    }
    std::optional<Allocation> allocation = take_allocation(rest);
    // Old versions wrote no line end after an empty stack.
    while (const auto next = allocation ? take_allocation(rest) : std::nullopt) {
      add(*std::exchange(allocation, next), profile::kRoot);
    }
    if (lines.unterminated() && !rest.empty()) {
      reading.diagnostics.damage(lines.number(), "the file is truncated in this record, which was dropped");
    } else if (const Stacks::Parsed stack = stacks.parse(stacks.seen().find(rest), lines.number());
               allocation && stack.status == Stacks::Status::whole) {
      add(*allocation, stack.node);
    } else {
      reading.diagnostics.damage(lines.number(), "expected an allocation, not " + excerpt(line));
    }
  }
}

}  // namespace spent::formats::r
