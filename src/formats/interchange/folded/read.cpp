#include <memory>
#include <optional>
#include <vector>

#include "base/chunks.h"
#include "base/depth.h"
#include "base/lines.h"
#include "base/scan.h"
#include "base/text.h"
#include "formats/detect.h"
#include "formats/interchange/folded/folded.h"
#include "formats/interchange/folded/stacks.h"

namespace spent::formats::folded {
namespace {

using profile::FrameId;
using profile::kRoot;
using profile::NodeId;

bool is_comment_or_blank(std::string_view line) { return line.starts_with('#') || trim(line).empty(); }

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

class Worker : public ChunkWorker {
 public:
  Worker(Stacks& stacks, Diagnostics& diagnostics)
      : stacks_(stacks), dialect_(stacks.dialect()), diagnostics_(diagnostics) {}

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
      const profile::TrackId track = stacks_.track(line.task);
      if (line.rest.empty()) {
        stacks_.add(track, path_.back(), *line.count);
      } else {
        stacks_.add_with_numbered_leaf(track, path_.back(), line.rest, *line.count);
      }
    }
  }

 private:
  struct Line {
    std::uint32_t offset = 0;  ///< From the chunk's first line.
    std::optional<double> count;
    std::string_view task;     ///< The frames that name its process and thread.
    std::uint32_t shared = 0;  ///< How many outer frames are those of the line before.
    std::uint32_t added = 0;   ///< How many follow them, in added_names_.
    std::string_view rest;     ///< A last frame that ends in a number; without a count, the whole line.
  };

  void parse_stack(std::string_view stack, Line& line) {
    line.task = take_task(stack, dialect_);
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
  Dialect dialect_;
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
  reading.input.skip(banner_size(reading.input.peek(kHeadBytes)));
  Stacks stacks(profile, reading.input.peek(kHeadBytes));
  map_chunks(reading.input, {.threads = reading.options.threads},
             [&] { return std::make_unique<Worker>(stacks, reading.diagnostics); });
  if (!stacks.finish()) reading.diagnostics.fail(0, "no line is in the folded format, \"main;parse 12\"");
}

}  // namespace spent::formats::folded
