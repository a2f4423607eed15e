#include "support/profiles.h"

#include "base/lines.h"
#include "base/scan.h"
#include "base/units.h"

namespace spent::test {
namespace {

profile::FrameId frame_from(profile::Symbols& symbols, std::string_view text) {
  profile::Function function{.name = take_until(text, '@')};
  if (const std::size_t colons = function.name.find("::"); colons != std::string_view::npos) {
    function.module = function.name.substr(0, colons);
    function.name.remove_prefix(colons + 2);
  }
  if (!text.empty()) function.file = symbols.add_file(take_until(text, ':'));
  const profile::RangeId line =
      symbols.add_line(function.file, parse_integer<std::uint32_t>(text).value_or(0));
  return symbols.add_frame({symbols.add_function(function), line});
}

}  // namespace

profile::Profile stacks(std::string_view text) {
  profile::Profile made;
  made.add_metric("samples", unit::kCount, profile::Role::work);
  while (!text.empty()) {
    std::string_view line = take_line(text);
    if (trim(line).empty()) continue;
    const double count = parse_number(take_last_word(line)).value();
    profile::NodeId node = profile::kRoot;
    for (line = trim(line); !line.empty();) {
      node = made.tree.child(node, frame_from(made.symbols, take_until(line, ';')));
    }
    made.add_sample(node, {count});
  }
  made.finish();
  return made;
}

Costs costs(const profile::Profile& profile, std::string_view metric, profile::Grouping grouping) {
  Costs found;
  for (const profile::Row& row : top_rows(profile, profile.metric(metric), grouping, profile::Order::self)) {
    auto& [self, total] = found[label(profile, row)];
    self += row.self;
    total += row.total;
  }
  return found;
}

const profile::Profile& first_run(const formats::Contents& contents) { return contents.runs->profiles.at(0); }

}  // namespace spent::test
