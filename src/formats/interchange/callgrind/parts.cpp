#include "formats/interchange/callgrind/parts.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/interchange/limits.h"

namespace spent::formats::callgrind {

void Parts::read_header(std::string_view key, std::string_view value, std::uint64_t line) {
  has_command_ |= key == "cmd" || key == "desc";
  has_other_than_cachegrinds_keys_ |= key == "version" || key == "creator" || key == "positions";
  if (key == "events") begin_part(value, line);
  if (key == "positions") read_positions(value, line);
  if (key == "cmd") document_.command = to_utf8(trim(value));
  if (key == "creator") document_.creator = to_utf8(trim(value));
  if (key == "event") {
    const std::string name = to_utf8(trim(take_until(value, ':')));
    descriptions_[name] = to_utf8(trim(value));
  }
  if (key == "totals") {
    check_total(value, line);
    awaited_ = Ending::none;
  }
  // Callgrind's summary comes first, and like Xdebug's it may exceed the costs.
  if (key == "summary" && awaited_ != Ending::totals) {
    if (awaited_ == Ending::cachegrind_summary && lacks_ending() && !document_.sites.empty())
      check_total(value, line);
    awaited_ = Ending::none;
  }
}

bool Parts::may_be_cut(std::string_view line, std::size_t counts) const {
  if (!lacks_ending() || line.starts_with("totals:") || line.starts_with("summary:")) return false;
  // Xdebug's time is whole once its memory has begun.
  return awaited_ != Ending::xdebug_summary || counts < 2;
}

void Parts::finish(std::uint64_t line) {
  if (document_.events.empty())
    diagnostics_.fail(0, "there is no \"events:\" line; the file may be truncated");
  if (lacks_ending()) {
    diagnostics_.damage(line,
                        fmt::format("the file is truncated: it ends before its {}, so costs are missing",
                                    awaited_ == Ending::totals ? "totals" : "summary"));
  }
}

/// Cachegrind does not name itself, and is known by the few keys that it writes and by having no calls.
bool Parts::lacks_ending() const {
  return awaited_ == Ending::cachegrind_summary ? document_.calls.empty() : awaited_ != Ending::none;
}

void Parts::begin_part(std::string_view events, std::uint64_t line) {
  if (lacks_ending() && total_ != 0)
    diagnostics_.damage(line, "the part before this one is truncated, so costs are missing");
  columns_.clear();
  for (std::string_view word = take_word(events); !word.empty(); word = take_word(events)) {
    const std::string name = to_utf8(word);
    const auto event = static_cast<std::size_t>(std::ranges::find(document_.events, name, &Event::name) -
                                                document_.events.begin());
    if (std::max(event, columns_.size()) >= kMostMetrics)
      diagnostics_.fail(line, fmt::format("over the limit of {} events", kMostMetrics));
    if (event == document_.events.size()) {
      document_.events.push_back({name, descriptions_[name]});
      document_.costs.emplace_back();
    }
    columns_.push_back(static_cast<std::uint32_t>(event));
  }

  const std::string& creator = document_.creator;
  if (creator.starts_with("callgrind") || creator.starts_with("xtree") || creator.starts_with("spent")) {
    awaited_ = Ending::totals;
  } else if (creator.starts_with("xdebug")) {
    awaited_ = Ending::xdebug_summary;
  } else {
    awaited_ = has_command_ && !has_other_than_cachegrinds_keys_ ? Ending::cachegrind_summary : Ending::none;
  }
  total_ = 0;
}

void Parts::read_positions(std::string_view names, std::uint64_t line) {
  Layout layout{.positions = 0, .line_column = Layout::kNoLines};
  for (std::string_view word = take_word(names); !word.empty(); word = take_word(names), ++layout.positions) {
    if (layout.positions == 3) diagnostics_.fail(line, "expected at most \"instr bb line\" as positions");
    if (word == "line") layout.line_column = layout.positions;
  }
  // Each change has the rest of a chunk scanned again.
  constexpr int kMostChanges = 100;
  if (layout != layout_ && ++layout_changes_ > kMostChanges)
    diagnostics_.fail(line, fmt::format("over the limit of {} changes of \"positions:\"", kMostChanges));
  layout_ = layout;
}

void Parts::check_total(std::string_view value, std::uint64_t line) {
  constexpr double kLargestExactSum = 9e15;
  const auto stated = parse_integer(take_word(value));
  if (!stated || total_ >= kLargestExactSum || static_cast<double>(*stated) == total_) return;
  diagnostics_.damage(line, fmt::format("the file states a total of {}, but its costs add up to {}",
                                        format_count(static_cast<double>(*stated)), format_count(total_)));
}

}  // namespace spent::formats::callgrind
