#include "formats/interchange/trace_event/events.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/json_reader.h"
#include "base/scan.h"
#include "formats/interchange/whole_json.h"

namespace spent::formats::trace_event {
namespace {

/// A time and a duration can be added, and two such sums subtracted.
constexpr double kMostMicroseconds = 2.3e15;

std::optional<Nanoseconds> nanoseconds_in(std::string_view microseconds) {
  std::string_view rest = microseconds;
  const auto whole = take_integer<std::uint64_t>(rest);
  Nanoseconds fraction = 0;
  if (take_prefix(rest, ".")) {
    // In tenths of a nanosecond, to round by.
    for (Nanoseconds worth = 1000; !rest.empty() && is_digit(rest.front());
         worth /= 10, rest.remove_prefix(1))
      fraction += worth * (rest.front() - '0');
  }
  if (whole && rest.empty() && static_cast<double>(*whole) < kMostMicroseconds)
    return static_cast<Nanoseconds>(*whole) * 1000 + (fraction + 5) / 10;
  const double number = parse_number(microseconds).value_or(NAN);
  if (!(std::abs(number) < kMostMicroseconds)) return std::nullopt;
  return std::llround(number * 1000);
}

class EventVisitor final : public JsonVisitor {
 public:
  explicit EventVisitor(const std::function<void(Event&)>& receive) : receive_(receive) {}

  void begin_array(const JsonPath& path) override {
    if (list_depth_ != 0 || !(path.depth() == 0 || (path.depth() == 1 && path[0] == "traceEvents"))) return;
    list_depth_ = path.depth() + 1;
    found_list_ = true;
  }
  void end_array(const JsonPath& path) override {
    if (path.depth() + 1 == list_depth_) list_depth_ = 0;
  }

  void begin_object(const JsonPath& path) override {
    if (in_event_) {
      if (path.depth() == list_depth_ + 5 && path.key(1) == "nodes") piece().nodes.emplace_back();
    } else if (list_depth_ != 0 && path.depth() == list_depth_) {
      in_event_ = true;
    }
  }
  void end_object(const JsonPath& path) override {
    if (!in_event_ || path.depth() != list_depth_) return;
    in_event_ = false;
    receive_(event_);
    for (std::string* text :
         {&event_.phase, &event_.name, &event_.category, &event_.process, &event_.thread, &event_.id})
      text->clear();
    event_.time = event_.duration = event_.cpu_duration = std::nullopt;
    event_.arguments.clear();
    if (std::exchange(has_samples_, false)) event_.samples = {};
  }

  void text(const JsonPath& path, std::string_view text) override {
    if (!in_event_) return;
    const std::size_t depth = path.depth() - list_depth_;
    if (depth == 1) return read_member(path.key(), text);
    if (is_word(path[list_depth_], "id2")) event_.id = text;  // As {"local": ID} or {"global": ID}.
    if (!is_word(path[list_depth_], "args")) return;
    if (depth == 2) {
      event_.arguments.emplace_back(path.key(), text);
    } else if (is_word(path[list_depth_ + 1], "data")) {
      read_sampled(path, text);
    }
  }

  bool found_list() const { return found_list_; }
  /// The format lets a bare list stop after any event.
  bool may_stop() const { return list_depth_ == 1 && !in_event_; }

 private:
  void read_member(std::string_view key, std::string_view text) {
    if (is_word(key, "ph"))
      event_.phase = text;
    else if (is_word(key, "name"))
      event_.name = text;
    else if (is_word(key, "cat"))
      event_.category = text;
    else if (is_word(key, "pid"))
      event_.process = text;
    else if (is_word(key, "tid"))
      event_.thread = text;
    else if (is_word(key, "id"))
      event_.id = text;
    else if (is_word(key, "ts"))
      event_.time = nanoseconds_in(text);
    else if (is_word(key, "dur"))
      event_.duration = nanoseconds_in(text).value_or(-1);
    else if (is_word(key, "tdur"))
      event_.cpu_duration = nanoseconds_in(text);
  }

  cpuprofile::Document& piece() {
    has_samples_ = true;
    return event_.samples;
  }

  void read_sampled(const JsonPath& path, std::string_view text) {
    cpuprofile::Document& piece = this->piece();
    const std::string_view key = path.key();
    const auto index = [&](double offset = 0) { return as_index(parse_number(text).value_or(NAN) + offset); };
    if (key.empty() && path.key(1) == "samples") piece.samples.push_back(index().value_or(0));
    if (key.empty() && path.key(1) == "timeDeltas")
      piece.times.push_back(microseconds(nanoseconds_in(text).value_or(0)));
    if (key == "startTime") piece.start = parse_number(text);
    if (piece.nodes.empty() || path[list_depth_ + 3] != "nodes") return;
    cpuprofile::Node& node = piece.nodes.back();
    if (key == "id") node.id = index();
    if (key == "parent") node.parent_id = index();
    if (key == "functionName") node.name = text;
    if (key == "url") node.url = text;
    if (key == "lineNumber") node.line = index(1).value_or(0);
    if (key == "columnNumber") node.column = index(1).value_or(0);
  }

  const std::function<void(Event&)>& receive_;
  Event event_;
  std::size_t list_depth_ = 0;  ///< That of the events, while their list is open.
  bool in_event_ = false;
  bool has_samples_ = false;
  bool found_list_ = false;
};

}  // namespace

std::string_view Event::argument(std::string_view key) const {
  for (const auto& [each, text] : arguments) {
    if (each == key) return text;
  }
  return {};
}

void read_events(Reading& reading, const std::function<void(Event&)>& receive) {
  EventVisitor visitor(receive);
  const JsonEnd end = read_json(reading.input, visitor, JsonDialect::trace);
  const bool cut = end.status == JsonEnd::Status::truncated;
  const bool whole = end.status == JsonEnd::Status::complete || (cut && visitor.may_stop());
  const std::string cause = fmt::format("the trace is {}: {}", cut ? "truncated" : "not valid", end.problem);
  if (!visitor.found_list())
    reading.diagnostics.fail(end.line, whole ? "the JSON has no list called traceEvents" : cause);
  if (!whole) reading.diagnostics.damage(end.line, cause + "; the whole events before that point were read");
}

}  // namespace spent::formats::trace_event
