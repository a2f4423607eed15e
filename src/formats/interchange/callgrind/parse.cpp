#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/lines.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/interchange/callgrind/call_graph.h"
#include "formats/interchange/limits.h"

namespace spent::formats::callgrind {
namespace {

bool starts_position(char c) { return is_digit(c) || c == '+' || c == '-' || c == '*'; }

[[gnu::always_inline]] inline std::optional<std::uint64_t> take_magnitude(std::string_view& word) {
  return take_prefix(word, "0x") ? take_integer(word, 16) : take_integer(word);
}

/// Moves `line` as the word says: to a number, by +n or -n, or for "*" not at all.
bool move_line(std::string_view word, std::uint64_t& line) {
  if (word == "*") return true;
  const bool forward = take_prefix(word, "+");
  const bool back = !forward && take_prefix(word, "-");
  const auto number = take_magnitude(word);
  if (!number || !word.empty()) return false;
  line = forward ? line + *number : back ? line - *number : *number;
  return true;
}

class Parser {
 public:
  explicit Parser(Reading& reading) : diagnostics_(reading.diagnostics), lines_(reading.input) {
    graph_.text.intern("");
  }

  CallGraph parse() {
    for (std::string_view line; lines_.next(line);) {
      line = trim(line);
      if (line.empty() || line.front() == '#') continue;
      if (lines_.unterminated() && expects_totals_ && !line.starts_with("totals:") &&
          !line.starts_with("summary:"))
        break;
      if (!(starts_position(line.front()) ? read_costs(line) : read_keyed(line))) {
        diagnostics_.damage(lines_.number(),
                            "expected a callgrind name, call or cost line, found " + excerpt(line));
      }
    }
    if (graph_.events.empty())
      diagnostics_.fail(0, "there is no \"events:\" line; the file may be truncated");
    if (expects_totals_)
      diagnostics_.damage(lines_.number(),
                          "the file is truncated: it ends before its totals, so costs are missing");
    for (Event& event : graph_.events) {
      event.self.resize(graph_.sites.size());
      event.inclusive.resize(graph_.calls.size());
    }
    return std::move(graph_);
  }

 private:
  using NameTable = absl::flat_hash_map<std::uint64_t, Text>;

  /// A cost line is the current site's own cost or, after "calls=", the inclusive cost of those calls.
  bool read_costs(std::string_view line) {
    const bool is_call = std::exchange(in_call_, false);
    for (std::size_t column = 0; column < position_count_; ++column) {
      const std::string_view position = take_word(line);
      if (column == line_column_ && !move_line(position, line_)) return false;
    }
    std::size_t count = 0;
    for (; !line.empty(); ++count) {
      if (count == columns_.size() || !is_blank(line.front())) return false;
      line = trim_left(line);
      // Xdebug writes negative memory, and Cachegrind "." for 0.
      const double sign = take_prefix(line, "-") ? -1 : 1;
      const auto magnitude = take_magnitude(line);
      if (!magnitude && !take_prefix(line, ".")) return false;
      counts_[count] = sign * static_cast<double>(magnitude.value_or(0));
    }
    if (is_call) {
      add_counts(&Event::inclusive, add_call(), count);
    } else if (count > 0) {
      add_counts(&Event::self, site(), count);
      part_total_ += counts_[0];
    }
    return true;
  }

  void add_counts(std::vector<double> Event::*costs, std::size_t index, std::size_t count) {
    for (std::size_t at = 0; at < count; ++at) {
      std::vector<double>& column = graph_.events[columns_[at]].*costs;
      if (index >= column.size()) column.resize(index + 1);
      column[index] += counts_[at];
    }
  }

  bool read_keyed(std::string_view line) {
    std::size_t end = 0;
    while (end < line.size() && line[end] >= 'a' && line[end] <= 'z') ++end;
    if (end == 0 || end == line.size()) return false;
    if (line[end] == '=') return read_setting(line.substr(0, end), trim_left(line.substr(end + 1)));
    if (line[end] == ':') read_header(line.substr(0, end), line.substr(end + 1));
    return line[end] == ':';
  }

  bool read_setting(std::string_view key, std::string_view value) {
    if (key == "calls") {
      in_call_ = true;
      call_count_ = static_cast<double>(take_integer(value).value_or(0));
    } else if (key == "cfn") {
      callee_name_ = name(functions_, value);
    } else if (key == "cfi" || key == "cfl") {
      callee_file_ = name(files_, value);
    } else if (key == "cob") {
      callee_object_ = name(objects_, value);
    } else if (key == "jfi" || key == "jfn") {
      name(key == "jfi" ? files_ : functions_, value);  // Jumps are not kept, but they define ids.
    } else if (key != "jump" && key != "jcnd") {
      return move_to(key, value);
    }
    return true;
  }

  bool move_to(std::string_view key, std::string_view value) {
    site_ = {};
    if (key == "fi" || key == "fe") {
      line_file_ = name(files_, value);
      return true;
    }
    if (key == "fn") {
      function_.name = name(functions_, value);
    } else if (key == "fl") {
      function_.file = name(files_, value);
    } else if (key == "ob") {
      function_.object = name(objects_, value);
    } else {
      return false;
    }
    line_file_ = function_.file;
    context_ = {};
    return true;
  }

  /// "(7) name" defines an id, "(7)" uses it, and anything else is a name.
  Text name(NameTable& table, std::string_view value) {
    std::string_view rest = value;
    const auto id = take_prefix(rest, "(") ? take_integer(rest) : std::nullopt;
    if (!id || !take_prefix(rest, ")")) return graph_.text.intern(value);
    if (!rest.empty()) return table[*id] = graph_.text.intern(trim_left(rest));
    const auto [entry, undefined] = table.try_emplace(*id);
    if (undefined) {
      diagnostics_.damage(lines_.number(), fmt::format("the name {} is used but was never defined", value));
      entry->second = graph_.text.intern(value);
    }
    return entry->second;
  }

  void read_header(std::string_view key, std::string_view value) {
    if (key == "events") read_events(value);
    if (key == "positions") read_positions(value);
    if (key == "cmd") graph_.command = to_utf8(trim(value));
    if (key == "creator") graph_.creator = to_utf8(trim(value));
    if (key == "desc") described_ = true;
    // Callgrind's summary comes first and may exceed the costs; Cachegrind's is its last line.
    if (key == "totals" || (key == "summary" && from_cachegrind())) check_totals(value);
  }

  bool from_cachegrind() const {
    return graph_.creator.empty() && described_ && graph_.calls.empty() && !graph_.sites.empty();
  }

  void read_events(std::string_view names) {
    columns_.clear();
    for (std::string_view word; !(word = take_word(names)).empty();) {
      const std::uint32_t event = event_names_.intern(to_utf8(word));
      if (event == graph_.events.size()) graph_.events.push_back({.name = std::string(event_names_[event])});
      if (std::max<std::size_t>(event, columns_.size()) >= kMostMetrics) {
        diagnostics_.fail(lines_.number(), fmt::format("over the limit of {} events", kMostMetrics));
      }
      columns_.push_back(event);
    }
    expects_totals_ = graph_.creator.starts_with("callgrind") || graph_.creator.starts_with("spent");
    part_total_ = 0;
  }

  void read_positions(std::string_view names) {
    position_count_ = 0;
    line_column_.reset();
    for (std::string_view word; !(word = take_word(names)).empty(); ++position_count_) {
      if (position_count_ == 3) diagnostics_.fail(lines_.number(), "expected at most \"instr bb line\" as positions");
      if (word == "line") line_column_ = position_count_;
    }
  }

  void check_totals(std::string_view value) {
    constexpr double kLargestExactSum = 9e15;
    const auto stated = parse_integer(take_word(value));
    if (stated && part_total_ < kLargestExactSum && static_cast<double>(*stated) != part_total_) {
      diagnostics_.damage(lines_.number(),
                          fmt::format("the file states a total of {}, but its costs add up to {}",
                                      format_count(static_cast<double>(*stated)), format_count(part_total_)));
    }
    expects_totals_ = false;
  }

  ContextId context(const Context& wanted) {
    const auto [entry, added] =
        context_ids_.try_emplace({wanted.name, wanted.object, wanted.file}, graph_.contexts.size());
    if (added) graph_.contexts.push_back(wanted);
    return entry->second;
  }

  SiteId site() { return site_.valid() && line_ == site_line_ ? site_ : find_site(); }

  SiteId find_site() {
    const std::uint32_t line = line_column_ && line_ <= INT32_MAX ? static_cast<std::uint32_t>(line_) : 0;
    if (!context_.valid()) context_ = context(function_);
    const auto [entry, added] = site_ids_.try_emplace({context_, line_file_, line}, graph_.sites.size());
    if (added) graph_.sites.push_back({context_, line_file_, line});
    site_line_ = line_;
    return site_ = entry->second;
  }

  /// The callee's object and file last for one call; without them they are those of the call site.
  std::size_t add_call() {
    const SiteId from = site();
    const ContextId callee =
        context({callee_name_, std::exchange(callee_object_, std::nullopt).value_or(function_.object),
                 std::exchange(callee_file_, std::nullopt).value_or(line_file_)});
    const auto [entry, added] =
        call_ids_.try_emplace({from, callee}, static_cast<std::uint32_t>(graph_.calls.size()));
    if (added) graph_.calls.push_back({from, callee});
    graph_.calls[entry->second].count += call_count_;
    return entry->second;
  }

  Diagnostics& diagnostics_;
  LineReader lines_;
  CallGraph graph_;
  NameTable objects_;
  NameTable files_;
  NameTable functions_;
  StringPool event_names_;
  absl::flat_hash_map<std::tuple<Text, Text, Text>, ContextId> context_ids_;
  absl::flat_hash_map<std::tuple<ContextId, Text, std::uint32_t>, SiteId> site_ids_;
  absl::flat_hash_map<std::pair<SiteId, ContextId>, std::uint32_t> call_ids_;

  // The layout of the current part.
  std::vector<std::uint32_t> columns_;  ///< The event of each count.
  std::size_t position_count_ = 1;
  std::optional<std::size_t> line_column_ = 0;
  bool described_ = false;
  bool expects_totals_ = false;
  double part_total_ = 0;  ///< Of its first event.

  // Where the next cost line belongs. context_ and site_ are looked up when first needed.
  Context function_;
  Text line_file_ = 0;
  std::uint64_t line_ = 0;
  std::array<double, kMostMetrics> counts_{};
  ContextId context_;
  SiteId site_;
  std::uint64_t site_line_ = 0;
  Text callee_name_ = 0;
  std::optional<Text> callee_object_;
  std::optional<Text> callee_file_;
  bool in_call_ = false;
  double call_count_ = 0;
};

}  // namespace

CallGraph parse(Reading& reading) { return Parser(reading).parse(); }

}  // namespace spent::formats::callgrind
