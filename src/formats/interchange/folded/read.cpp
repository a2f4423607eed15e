#include <algorithm>
#include <cmath>

#include "base/chunks.h"
#include "base/depth.h"
#include "base/lines.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/detect.h"
#include "formats/interchange/folded/folded.h"
#include "formats/interchange/limits.h"
#include "profile/profile.h"

namespace spent::formats::folded {
namespace {

using profile::FrameId;
using profile::kRoot;
using profile::NodeId;

bool is_comment_or_blank(std::string_view line) { return line.starts_with('#') || trim(line).empty(); }

/// Removes a blank and a count from the end of the text, if it has them.
std::optional<double> take_count(std::string_view& text) {
  std::string_view rest = trim_right(text);
  const std::size_t end = rest.size();
  while (!rest.empty() && (is_digit(rest.back()) || rest.back() == '.')) rest.remove_suffix(1);
  if (rest.empty() || !is_blank(rest.back())) return std::nullopt;
  const auto count = parse_number(text.substr(rest.size(), end - rest.size()));
  if (!count || *count > kLargestValue) return std::nullopt;
  text = trim_right(rest);
  return count;
}

/// Prose has several words, and a blank after any semicolon.
bool is_plainly_stack(std::string_view line) {
  const bool counted = take_count(line).has_value();
  return contains(line, ";") ? !contains(line, "; ") : counted && !contains(line, " ");
}

/// A banner's line may end in a number, as "Last login: … 2026" does. So the banner reaches to the last line
/// without a count above the first plain stack.
std::size_t banner_size(std::string_view head) {
  std::size_t size = 0;
  std::string_view rest = head;
  for (int number = 0; number <= kBannerLines && !rest.empty(); ++number) {
    std::string_view line = take_line(rest);
    if (is_comment_or_blank(line)) continue;
    if (is_plainly_stack(line)) return size;
    if (!take_count(line)) size = head.size() - rest.size();
  }
  return 0;
}

/// The profile so far. "main;f 7 3" is either a stack that ends in "f 7" or, if every line has two counts,
/// a comparison of 7 with 3; so such lines wait until one with a single count settles it.
class Stacks {
 public:
  explicit Stacks(profile::Profile& profile) : profile_(profile) {
    profile_.add_metric("samples", unit::kCount, profile::Role::samples);
  }

  FrameId frame(std::string_view name) {
    return profile_.symbols.add_frame({profile_.symbols.add_function({.name = name})});
  }
  NodeId child(NodeId parent, FrameId callee) { return profile_.tree.child(parent, callee); }

  void add(NodeId node, double count) {
    if (!single_counts_) settle_on_single_counts();
    whole_counts_ &= count == std::floor(count);
    profile_.metrics[0].add(node, count);
  }
  void add_with_numbered_leaf(NodeId parent, std::string_view leaf, double count) {
    if (single_counts_) return add(leaf_node(parent, leaf), count);
    waiting_.push_back({parent, leaves_.intern(leaf), count});
  }

  /// False if there was no stack at all.
  bool finish() {
    if (!waiting_.empty()) add_comparison();
    if (!whole_counts_) profile_.metrics[0].role = profile::Role::work;
    return single_counts_ || !waiting_.empty();
  }

 private:
  struct Waiting {
    NodeId parent;
    std::uint32_t leaf = 0;
    double count = 0;
  };

  NodeId leaf_node(NodeId parent, std::string_view leaf) {
    return leaf.empty() ? parent : child(parent, frame(leaf));
  }

  void settle_on_single_counts() {
    single_counts_ = true;
    for (const Waiting& line : std::exchange(waiting_, {}))
      add(leaf_node(line.parent, leaves_[line.leaf]), line.count);
  }

  void add_comparison() {
    const std::size_t before = profile_.add_metric("samples_before", unit::kCount, profile::Role::count);
    for (const Waiting& line : waiting_) {
      std::string_view leaf = leaves_[line.leaf];
      const double first_count = *take_count(leaf);
      const NodeId node = leaf_node(line.parent, leaf);
      profile_.metrics[0].add(node, line.count);
      profile_.metrics[before].add(node, first_count);
      whole_counts_ &= line.count == std::floor(line.count);
    }
  }

  profile::Profile& profile_;
  bool single_counts_ = false;
  bool whole_counts_ = true;
  std::vector<Waiting> waiting_;
  StringPool leaves_;
};

class Worker : public ChunkWorker {
 public:
  Worker(Stacks& stacks, Diagnostics& diagnostics) : stacks_(stacks), diagnostics_(diagnostics) {}

  void parse(std::string_view text) override {
    lines_.clear();
    added_names_.clear();
    previous_.clear();
    for (std::uint32_t offset = 0; !text.empty(); ++offset) {
      std::string_view line = take_line(text);
      if (is_comment_or_blank(line)) continue;
      Line& parsed = lines_.emplace_back(Line{.offset = offset, .count = take_count(line)});
      if (parsed.count) {
        parse_stack(trim_left(line), parsed);
      } else {
        parsed.rest = line;
      }
    }
  }

  void merge(std::uint64_t first_line) override {
    frames_.resize(names_.size());
    auto name = added_names_.begin();
    for (const Line& line : lines_) {
      if (!line.count) {
        diagnostics_.damage(first_line + line.offset,
                            "expected a stack and a count, found " + excerpt(line.rest));
        continue;
      }
      if (line.shared + line.added > limits::kDepth)
        diagnostics_.fail(first_line + line.offset, deep_stack_refusal());
      path_.resize(line.shared + 1);
      for (std::uint32_t added = 0; added < line.added; ++added, ++name) {
        if (!frames_[*name].valid()) frames_[*name] = stacks_.frame(names_[*name]);
        path_.push_back(stacks_.child(path_.back(), frames_[*name]));
      }
      if (line.rest.empty()) {
        stacks_.add(path_.back(), *line.count);
      } else {
        stacks_.add_with_numbered_leaf(path_.back(), line.rest, *line.count);
      }
    }
  }

 private:
  struct Line {
    std::uint32_t offset = 0;  ///< From the chunk's first line.
    std::optional<double> count;
    std::uint32_t shared = 0;  ///< How many outer frames are those of the line before.
    std::uint32_t added = 0;   ///< How many follow them, in added_names_.
    std::string_view rest;     ///< A last frame that ends in a number; without a count, the whole line.
  };

  void parse_stack(std::string_view stack, Line& line) {
    if (std::string_view rest = stack; take_count(rest)) {
      line.rest = stack.substr(stack.rfind(';') + 1);
      stack.remove_suffix(line.rest.size());
    }
    for (; line.shared < previous_.size(); ++line.shared) {
      const std::string_view name = previous_[line.shared];
      if (stack.size() <= name.size() || stack[name.size()] != ';' || !stack.starts_with(name)) break;
      stack.remove_prefix(name.size() + 1);
    }
    previous_.resize(line.shared);
    while (!stack.empty() && previous_.size() <= limits::kDepth) {
      const std::string_view name = take_until(stack, ';');
      if (name.empty()) continue;
      previous_.push_back(name);
      added_names_.push_back(names_.intern(name));
      ++line.added;
    }
  }

  Stacks& stacks_;
  Diagnostics& diagnostics_;
  StringPool names_;
  std::vector<FrameId> frames_;  ///< For each of names_, once it has been merged.
  std::vector<Line> lines_;
  std::vector<std::uint32_t> added_names_;
  std::vector<std::string_view> previous_;
  std::vector<NodeId> path_{kRoot};
};

}  // namespace

bool sniff(std::string_view head) {
  if (contains(head, {"\0", 1})) return false;
  constexpr std::size_t kLongLine = 16 << 10;
  std::size_t counted = 0;
  std::size_t others = 0;
  bool nested = false;
  while (!head.empty()) {
    std::string_view line = take_line(head);
    if (is_comment_or_blank(line)) continue;
    const bool has_caller = contains(line, ";");
    // The head may end long before a deep stack's count.
    if (take_count(line) || (head.empty() && has_caller && line.size() > kLongLine)) {
      ++counted;
      nested |= has_caller;
    } else if (!head.empty() || !nested) {
      ++others;
    }
  }
  return nested ? counted >= others : counted > 0 && others == 0;
}

void read(Reading& reading) {
  profile::Profile& profile = reading.contents.add_run();
  Stacks stacks(profile);
  reading.input.skip(banner_size(reading.input.peek(kHeadBytes)));
  map_chunks(reading.input, {.threads = reading.options.threads},
             [&] { return std::make_unique<Worker>(stacks, reading.diagnostics); });
  if (!stacks.finish()) reading.diagnostics.fail(0, "no line is in the folded format, \"main;parse 12\"");
}

}  // namespace spent::formats::folded
