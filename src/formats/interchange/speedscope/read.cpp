#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "base/demangle.h"
#include "base/depth.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/interchange/limits.h"
#include "formats/interchange/speedscope/document.h"
#include "formats/interchange/speedscope/speedscope.h"
#include "formats/interchange/whole_json.h"

namespace spent::formats::speedscope {
namespace {

using profile::FrameId;
using profile::kRoot;
using profile::NodeId;

struct Event {
  char type = 0;
  std::optional<FrameId> frame;
  std::optional<double> at;
};

class Reader : public JsonVisitor {
 public:
  explicit Reader(Reading& reading) : reading_(reading) {}

  void read() {
    read_whole_json(reading_, *this);
    if (document_.threads.empty()) reading_.diagnostics.fail(0, "the speedscope file has no profiles");
    add_runs(document_, reading_);
  }

  void begin_object(const JsonPath& path) override {
    one_document_.check(path, reading_.diagnostics);
    if (is_frame(path, 3)) document_.frames.emplace_back();
    if (path.depth() == 2 && path[0] == "profiles") {
      document_.threads.emplace_back();
      depth_ = 0;
    }
  }
  void end_object(const JsonPath& path) override {
    if (in_profile(path, 4) && path[2] == "events") add_event(std::exchange(event_, {}));
    if (in_profile(path, 2)) check_thread();
  }
  void begin_array(const JsonPath& path) override {
    if (in_profile(path, 4) && path[2] == "samples") {
      document_.threads.back().stacks.push_back(kRoot);
      depth_ = 0;
    }
  }

  void text(const JsonPath& path, std::string_view text) override {
    const std::string_view key = path.key();
    if (is_frame(path, 4) && !document_.frames.empty()) {
      if (key == "name") document_.frames.back().name = demangled(text);
      if (key == "file") document_.frames.back().file = text;
    } else if (in_profile(path, 3)) {
      if (key == "name") document_.threads.back().name = to_utf8(text);
      if (key == "unit") document_.threads.back().unit = to_utf8(text);
    } else if (in_profile(path, 5) && path[2] == "events" && key == "type") {
      event_.type = text.size() == 1 ? text[0] : '?';
    } else if (path.depth() == 1 && key == "exporter") {
      document_.exporter = to_utf8(text);
    }
  }

  void number(const JsonPath& path, double number) override {
    if (in_profile(path, 5) && path[2] == "samples" && !document_.threads.back().stacks.empty()) {
      descend(document_.threads.back().stacks.back(), frame_index(number));
    } else if (in_profile(path, 4) && path[2] == "weights") {
      if (number < 0) fail("a weight is negative");
      document_.threads.back().weights.push_back(amount(number));
    } else if (in_profile(path, 5) && path[2] == "events") {
      if (path.key() == "frame") event_.frame = frame_index(number);
      if (path.key() == "at") event_.at = amount(number);
    } else if (in_profile(path, 3) && path.key() == "startValue") {
      document_.threads.back().start = amount(number);
    } else if (is_frame(path, 4) && path.key() == "line" && !document_.frames.empty()) {
      document_.frames.back().line = as_index(number).value_or(0);
    }
  }

 private:
  static bool is_frame(const JsonPath& path, std::size_t depth) {
    return path.depth() == depth && path[0] == "shared" && path[1] == "frames";
  }
  bool in_profile(const JsonPath& path, std::size_t depth) const {
    return path.depth() == depth && path[0] == "profiles" && !document_.threads.empty();
  }

  FrameId frame_index(double number) const {
    const auto index = as_index(number);
    if (!index) fail(fmt::format("{} is not the index of a frame", number));
    return FrameId(*index);
  }
  double amount(double number) const {
    if (!(std::abs(number) <= kLargestValue))
      fail(fmt::format("{} is too large for a weight or a time", number));
    return number;
  }

  void descend(NodeId& stack, FrameId frame) {
    if (++depth_ > limits::kDepth) fail(deep_stack_refusal());
    stack = document_.threads.back().tree.child(stack, frame);
  }

  void add_event(const Event& event) {
    if ((event.type != 'O' && event.type != 'C') || !event.frame || !event.at) {
      fail("an event needs a type of O or C, a frame and a time");
    }
    profile::SpanBuilder& spans = document_.threads.back().events;
    using enum profile::SpanBuilder::Fault;
    switch (event.type == 'O' ? spans.enter(*event.frame, *event.at) : spans.leave(*event.frame, *event.at)) {
      case none:
        return;
      case time_goes_back:
        fail(fmt::format("time goes back from {} to {}", spans.time().value_or(0), *event.at));
      case too_deep:
        fail(deep_stack_refusal());
      case not_innermost:
        fail(fmt::format("frame {} is closed at {}, but it is not the innermost open frame",
                         std::size_t{*event.frame}, *event.at));
    }
  }

  void check_thread() const {
    const Thread& thread = document_.threads.back();
    if (const FrameId open = thread.events.innermost(); open.valid())
      fail(fmt::format("frame {} is never closed", std::size_t{open}));
    if (thread.stacks.size() != thread.weights.size()) {
      fail(fmt::format("it has {} but {}", count_of(thread.stacks.size(), "sample"),
                       count_of(thread.weights.size(), "weight")));
    }
    if (!thread.events.spans().empty() && !thread.stacks.empty()) fail("it has both samples and events");
  }

  [[noreturn]] void fail(const std::string& cause) const {
    reading_.diagnostics.fail(
        0, fmt::format("profile {} of the speedscope file: {}", document_.threads.size(), cause));
  }

  Reading& reading_;
  OneDocument one_document_;
  Document document_;
  Event event_;
  std::size_t depth_ = 0;  ///< Of the stack that is being read.
};

}  // namespace

bool sniff(std::string_view head) {
  if (has_json_key(head, "$schema") && contains(head, "speedscope")) return true;
  // Either part may fill the whole head.
  if (has_json_key(head, "shared") && has_json_key(head, "frames")) return true;
  return has_json_key(head, "profiles") &&
         (has_json_key(head, "shared") || has_json_key(head, "startValue") ||
          has_json_key(head, "endValue") || contains(head, "\"sampled\"") || contains(head, "\"evented\""));
}

void read(Reading& reading) { Reader(reading).read(); }

}  // namespace spent::formats::speedscope
