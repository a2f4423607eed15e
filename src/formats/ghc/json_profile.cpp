#include <fmt/core.h>

#include "base/json_reader.h"
#include "base/limits.h"
#include "base/lines.h"
#include "base/scan.h"
#include "base/units.h"
#include "formats/ghc/cost_centres.h"
#include "formats/ghc/ghc.h"
#include "formats/ghc/header.h"
#include "formats/ghc/json_repair.h"

namespace spent::formats::ghc {
namespace {

using profile::NodeId;

constexpr std::string_view kNoCosts =
    "the file is truncated before its costs; copy it again, or rerun the program";

/// All that stands before the "profile" key, unconsumed; nothing if there is no such key.
std::optional<std::string_view> peek_json_head(Input& input) {
  for (std::size_t size = 64 << 10; size <= limits::kLineBytes; size *= 2) {
    const std::string_view text = input.peek(size);
    if (const auto key = find_json_key(text, "profile")) return text.substr(0, *key);
    if (text.size() < size) return std::nullopt;
  }
  refuse_long_line(input, input.first_line());
}

class RepairedSource final : public ByteSource {
 public:
  RepairedSource(std::string_view head, Input& rest) : head_(head), rest_(rest) {}

  std::size_t read(char* into, std::size_t size) override {
    if (head_.empty()) return rest_.read(into, size);
    const std::size_t count = head_.copy(into, size);
    head_.remove_prefix(count);
    return count;
  }

 private:
  std::string_view head_;
  Input& rest_;
};

/// Takes the keys in any order, since a file may have passed through a tool that sorts them.
class ProfileVisitor final : public JsonVisitor {
 public:
  explicit ProfileVisitor(profile::Profile& profile) : profile_(profile) {}

  void begin_object(const JsonPath& path) override {
    if (!is_node(path)) return;
    append_to(centre_ids(), kNoCentre);
    current_ = profile_.tree.append(current_, profile::FrameId());
  }

  void end_object(const JsonPath& path) override {
    if (is_node(path)) current_ = profile_.tree.parent(current_);
    if (path.depth() == 2 && path[0] == "cost_centres") {
      frames_[centre_.id] = add_centre(profile_, centre_.label, centre_.module, centre_.src);
      centre_ = {};
    }
  }

  void number(const JsonPath& path, double value) override {
    const std::string_view key = path.key();
    if (current_ != profile::kRoot) {
      if (is_word(key, "id")) centre_ids()[current_] = to_id(value);
      if (is_word(key, "entries")) profile_.metrics[kEntries].add(current_, value);
      if (is_word(key, "ticks")) profile_.metrics[kTime].add(current_, value);
      if (is_word(key, "alloc")) profile_.metrics[kAlloc].add(current_, value);
      return;
    }
    if (key == "id") centre_.id = to_id(value);
    if (key == "total_time") header_.seconds = value;
    if (key == "total_ticks") header_.ticks = value;
    if (key == "tick_interval") header_.interval = value;
    if (key == "total_alloc") header_.bytes = value;
    if (key == "initial_capabilities") header_.processors = std::max(value, 1.0);
  }

  void text(const JsonPath& path, std::string_view text) override {
    if (path.key() == "label") centre_.label = text;
    if (path.key() == "module") centre_.module = text;
    if (path.key() == "src_loc") centre_.src = text;
    if (path[0] == "end_time") header_.date = text;
    if (path[0] == "arguments") header_.command.append(header_.command.empty() ? "" : " ").append(text);
    if (path[0] == "rts_arguments") rts_arguments_.append(" ").append(text);
  }

  void finish(const JsonEnd& end, Diagnostics& diagnostics) {
    if (end.status == JsonEnd::Status::invalid) diagnostics.fail(end.line, "invalid JSON: " + end.problem);
    const bool cut = end.status == JsonEnd::Status::truncated;
    if (cut && centre_ids().back() == kNoCentre) {
      centre_ids().pop_back();
      profile_.tree.remove_last_appended();
    }
    if (centre_ids().size() == 1) diagnostics.fail(end.line, kNoCosts);
    for (std::size_t node = 1; node < centre_ids().size(); ++node) {
      const auto frame = frames_.find(centre_ids()[node]);
      if (frame == frames_.end()) {
        diagnostics.fail(
            0, fmt::format("the tree names cost centre {}, which is not listed", centre_ids()[node]));
      }
      profile_.tree.set_frame(NodeId(node), frame->second);
    }
    if (const std::string difference = mismatch(profile_, header_); cut || !difference.empty()) {
      diagnostics.damage(
          end.line, "the tree is truncated or damaged: " + (difference.empty() ? end.problem : difference));
    }
    if (!rts_arguments_.empty()) header_.command += " +RTS" + rts_arguments_;
    profile_.info = header_.info();
    finish_exact_metrics(profile_, header_);
  }

 private:
  static constexpr std::int64_t kNoCentre = -1;

  static std::int64_t to_id(double value) {
    return value >= 0 && value < 0x1p53 ? static_cast<std::int64_t>(value) : kNoCentre;
  }
  static bool is_node(const JsonPath& path) {
    return is_word(path[0], "profile") && (path.depth() == 1 || is_word(path.key(1), "children"));
  }
  std::vector<std::int64_t>& centre_ids() { return profile_.node_numbers; }

  struct Centre {
    std::int64_t id = 0;
    std::string label;
    std::string module;
    std::string src;
  };

  profile::Profile& profile_;
  Header header_;
  std::string rts_arguments_;
  Centre centre_;
  absl::flat_hash_map<std::int64_t, profile::FrameId> frames_;
  NodeId current_ = profile::kRoot;
};

}  // namespace

bool sniff_json(std::string_view head) {
  std::string_view members = trim_left(head);
  if (!take_prefix(members, "{")) return false;
  return has_json_key(head, "cost_centres") ||
         (trim_left(members).starts_with("\"program\"") && has_json_key(head, "arguments"));
}

void read_json_profile(Reading& reading) {
  profile::Profile& profile = reading.contents.add_run();
  add_exact_metrics(profile);
  profile.node_numbers.push_back(0);
  ProfileVisitor visitor(profile);

  const std::optional<std::string_view> head = peek_json_head(reading.input);
  if (!head) reading.diagnostics.fail(0, kNoCosts);
  const std::optional<std::string> repaired = repaired_json_head(*head);
  if (!repaired) return visitor.finish(read_json(reading.input, visitor), reading.diagnostics);

  reading.diagnostics.warn(
      0, "GHC wrote invalid JSON (a bare quote or backslash, or a decimal comma); it was repaired");
  reading.input.skip(head->size());
  Input mended(std::make_unique<RepairedSource>(*repaired, reading.input), reading.input.name());
  visitor.finish(read_json(mended, visitor), reading.diagnostics);
}

}  // namespace spent::formats::ghc
