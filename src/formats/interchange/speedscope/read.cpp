#include <fmt/core.h>

#include "base/demangle.h"
#include "base/depth.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/interchange/limits.h"
#include "formats/interchange/speedscope/speedscope.h"
#include "formats/interchange/whole_json.h"
#include "profile/profile.h"

namespace spent::formats::speedscope {
namespace {

using profile::FrameId;
using profile::kRoot;
using profile::NodeId;

struct SharedFrame {
  std::string name;
  std::string file;
  std::uint32_t line = 0;
};

/// One of the file's profiles. The shared frames may come after it, so its tree holds their indexes.
struct Thread {
  std::string name;
  std::string unit;
  profile::StackTree tree;
  std::vector<NodeId> stacks;
  profile::SampleValues weights;
  profile::SampleValues starts;  ///< Only of an evented profile; from its first event.
};

/// Turns opening and closing events into stacks with weights.
struct Events {
  struct Event {
    char type = 0;
    std::optional<FrameId> frame;
    std::optional<double> at;
  } next;
  NodeId open = kRoot;
  std::optional<double> first_at;
  double last_at = 0;
};

class Reader : public JsonVisitor {
 public:
  explicit Reader(Reading& reading) : reading_(reading) {}

  void read() {
    read_whole_json(reading_, *this);
    if (threads_.empty()) reading_.diagnostics.fail(0, "the speedscope file has no profiles");
    for (Thread& thread : threads_) add_run(std::exchange(thread, {}));
    reading_.contents.runs->add_up = true;
  }

  void begin_object(const JsonPath& path) override {
    if (is_frame(path, 3)) frames_.emplace_back();
    if (path.depth() == 2 && path[0] == "profiles") {
      threads_.emplace_back();
      events_ = {};
      depth_ = 0;
    }
  }
  void end_object(const JsonPath& path) override {
    if (in_profile(path, 4) && path[2] == "events") add_event(std::exchange(events_.next, {}));
    if (in_profile(path, 2)) check_thread();
  }
  void begin_array(const JsonPath& path) override {
    if (in_profile(path, 4) && path[2] == "samples") {
      threads_.back().stacks.push_back(kRoot);
      depth_ = 0;
    }
  }

  void text(const JsonPath& path, std::string_view text) override {
    const std::string_view key = path.key();
    if (is_frame(path, 4) && !frames_.empty()) {
      if (key == "name") frames_.back().name = demangled(text);
      if (key == "file") frames_.back().file = text;
    } else if (in_profile(path, 3)) {
      if (key == "name") threads_.back().name = to_utf8(text);
      if (key == "unit") threads_.back().unit = to_utf8(text);
    } else if (in_profile(path, 5) && path[2] == "events" && key == "type") {
      events_.next.type = text.size() == 1 ? text[0] : '?';
    } else if (path.depth() == 1 && key == "exporter") {
      exporter_ = to_utf8(text);
    }
  }

  void number(const JsonPath& path, double number) override {
    if (in_profile(path, 5) && path[2] == "samples" && !threads_.back().stacks.empty()) {
      descend(threads_.back().stacks.back(), frame_index(number));
    } else if (in_profile(path, 4) && path[2] == "weights") {
      if (number < 0) fail("a weight is negative");
      threads_.back().weights.push_back(amount(number));
    } else if (in_profile(path, 5) && path[2] == "events") {
      if (path.key() == "frame") events_.next.frame = frame_index(number);
      if (path.key() == "at") events_.next.at = amount(number);
    } else if (is_frame(path, 4) && path.key() == "line" && !frames_.empty()) {
      frames_.back().line = as_index(number).value_or(0);
    }
  }

 private:
  static bool is_frame(const JsonPath& path, std::size_t depth) {
    return path.depth() == depth && path[0] == "shared" && path[1] == "frames";
  }
  bool in_profile(const JsonPath& path, std::size_t depth) const {
    return path.depth() == depth && path[0] == "profiles" && !threads_.empty();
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
    stack = threads_.back().tree.child(stack, frame);
  }

  void add_event(const Events::Event& event) {
    if ((event.type != 'O' && event.type != 'C') || !event.frame || !event.at) {
      fail("an event needs a type of O or C, a frame and a time");
    }
    if (events_.first_at && *event.at < events_.last_at) {
      fail(fmt::format("time goes back from {} to {}", events_.last_at, *event.at));
    }
    Thread& thread = threads_.back();
    if (!events_.first_at) events_.first_at = event.at;
    if (events_.open != kRoot && *event.at > events_.last_at) {
      thread.stacks.push_back(events_.open);
      thread.weights.push_back(*event.at - events_.last_at);
      thread.starts.push_back(events_.last_at - *events_.first_at);
    }
    events_.last_at = *event.at;
    if (event.type == 'O') {
      descend(events_.open, *event.frame);
    } else if (events_.open != kRoot && thread.tree.frame(events_.open) == *event.frame) {
      events_.open = thread.tree.parent(events_.open);
      --depth_;
    } else {
      fail(fmt::format("frame {} is closed at {}, but it is not the innermost open frame",
                       std::size_t{*event.frame}, *event.at));
    }
  }

  void check_thread() const {
    const Thread& thread = threads_.back();
    if (events_.open != kRoot)
      fail(fmt::format("frame {} is never closed", std::size_t{thread.tree.frame(events_.open)}));
    if (thread.stacks.size() != thread.weights.size()) {
      fail(fmt::format("it has {} but {}", count_of(thread.stacks.size(), "sample"),
                       count_of(thread.weights.size(), "weight")));
    }
    if (!thread.starts.empty() && thread.starts.size() != thread.stacks.size())
      fail("it has both samples and events");
  }

  void add_run(const Thread& thread) {
    profile::Profile& profile = reading_.contents.add_run(thread.name);
    profile.add_metric("weight", thread.unit.empty() || thread.unit == "none" ? unit::kCount : thread.unit);
    if (!exporter_.empty()) profile.info.emplace_back("exporter", exporter_);

    absl::flat_hash_map<FrameId, FrameId> frames;
    std::vector<NodeId> nodes(thread.tree.size(), kRoot);
    for (NodeId node{1}; node < nodes.size(); node = NodeId(node + 1)) {
      const auto [frame, added] = frames.try_emplace(thread.tree.frame(node));
      if (added) frame->second = add_frame(profile.symbols, frame->first);
      nodes[node] = profile.tree.child(nodes[thread.tree.parent(node)], frame->second);
    }
    const std::optional<double> seconds = seconds_in(thread.unit);
    for (std::size_t sample = 0; sample < thread.stacks.size(); ++sample) {
      profile.add_sample(nodes[thread.stacks[sample]], {thread.weights[sample]});
      if (seconds && !thread.starts.empty())
        profile.timeline.starts.push_back(thread.starts[sample] * (*seconds * 1e6));
    }
  }

  /// py-spy writes a frame for each line of a function, so a function is its name and file alone.
  FrameId add_frame(profile::Symbols& symbols, std::size_t index) const {
    if (index >= frames_.size()) {
      reading_.diagnostics.fail(0, fmt::format("a profile uses frame {}, but the file has {}", index,
                                               count_of(frames_.size(), "frame")));
    }
    const SharedFrame& frame = frames_[index];
    const profile::FileId file = frame.file.empty() ? profile::FileId() : symbols.add_file(frame.file);
    const std::string_view name = frame.name.empty() ? "(anonymous)" : std::string_view(frame.name);
    const auto function = symbols.add_function({.name = name, .file = file, .line = frame.line}, frame.file);
    return symbols.add_frame({function, symbols.add_line(file, frame.line)});
  }

  [[noreturn]] void fail(const std::string& cause) const {
    reading_.diagnostics.fail(0,
                              fmt::format("profile {} of the speedscope file: {}", threads_.size(), cause));
  }

  Reading& reading_;
  std::string exporter_;
  std::vector<SharedFrame> frames_;
  std::vector<Thread> threads_;
  Events events_;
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
