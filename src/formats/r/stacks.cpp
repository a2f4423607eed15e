#include "formats/r/stacks.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "base/depth.h"
#include "base/limits.h"
#include "base/scan.h"

namespace spent::formats::r {
namespace {

using profile::FrameId;
using profile::Kind;
using profile::NodeId;

constexpr std::string_view kHideMarker = "..stacktraceoff..";
constexpr std::string_view kShowMarker = "..stacktraceon..";
constexpr std::size_t kFewStacks = 1500;
constexpr std::size_t kManyStacks = 50'000;
constexpr std::size_t kMostKnownStacks = 1 << 20;
constexpr std::size_t kTailsAlwaysTried = 16;
static_assert(sizeof(std::size_t) == 8, "a narrower hash cannot stand for a stack");

struct Location {
  std::uint32_t file;
  std::uint32_t line;
};

/// "2#7" and the space after it.
[[gnu::always_inline]] inline std::optional<Location> take_location(std::string_view& text) {
  std::string_view rest = text;
  const auto file = take_integer<std::uint32_t>(rest);
  const auto line = file && take_prefix(rest, "#") ? take_integer<std::uint32_t>(rest) : std::nullopt;
  if (!line || !(rest.empty() || take_prefix(rest, " "))) return std::nullopt;
  text = rest;
  return Location{*file, *line};
}

/// Nothing is escaped, so a quote closes a name only if what follows it can start a frame.
std::size_t closing_quote(std::string_view text) {
  std::size_t quote = 0;
  while ((quote = text.find('"', quote + 1)) != std::string_view::npos) {
    std::string_view after = text.substr(quote + 1);
    if (after.empty() || (take_prefix(after, " ") && (after.starts_with('"') || take_location(after)))) break;
  }
  return quote;
}

/// Takes one frame: a name, with the location in it that was running before it. Either may be absent.
Stacks::Status take_token(std::string_view& text, std::string_view& token) {
  std::string_view rest = text;
  const bool located = take_location(rest).has_value();
  if (rest.starts_with('"')) {
    const std::size_t quote = closing_quote(rest);
    if (quote == std::string_view::npos) return Stacks::Status::open_name;
    rest.remove_prefix(quote + 1);
  } else if (!located) {
    return Stacks::Status::malformed;
  }
  token = text.substr(0, text.size() - rest.size());
  take_prefix(rest, " ");
  text = rest;
  return Stacks::Status::whole;
}

profile::Function function_named(std::string_view name) {
  profile::Function function{.name = name};
  if (const std::size_t colons = name.find("::"); colons != std::string_view::npos)
    function.module = name.substr(0, colons);
  // As a module, Shiny's outputs get a colour and a sum of their own.
  if (name.starts_with("output$")) function.module = "output$";
  if (name == "<GC>") function.kind = Kind::gc;
  if (name == "compiler:::tryCmpfun" || name == "compiler:::tryCompile" ||
      name == "compiler:::checkCompilerOptions") {
    function.kind = Kind::jit;
  }
  if (name == kHideMarker || name == kShowMarker) function.kind = Kind::internal;
  return function;
}

}  // namespace

StackText::StackText(std::string_view stack) : text(trim(stack)), hash(TextHash()(text)) {}

Stacks::Parsed Stacks::parse(const StackText& stack, std::uint64_t line) {
  if (const auto found = known_.find(stack.hash); found != known_.end())
    return {Status::whole, found->second};
  if (known_.size() >= kMostKnownStacks) known_.clear();
  // Past a small file's needs, one step saves several that each move every entry.
  if (known_.size() > kFewStacks) known_.reserve(kManyStacks);
  return parse_new(stack, line);
}

Stacks::Parsed Stacks::parse_new(const StackText& stack, std::uint64_t line) {
  NodeId node = profile::kRoot;
  steps_.clear();
  std::optional<std::size_t> hash = stack.hash;
  for (std::string_view rest = stack.text; !rest.empty();) {
    Step& step = steps_.emplace_back();
    step.hash = std::exchange(hash, std::nullopt);
    if (const Status status = take_token(rest, step.token); status != Status::whole) return {status};
    if (steps_.size() > limits::kDepth) diagnostics_.fail(line, deep_stack_refusal());
    // Ever more seldom, or the hashing would be quadratic in the depth.
    if (steps_.size() > kTailsAlwaysTried && !std::has_single_bit(steps_.size())) continue;
    hash = TextHash()(rest);
    if (const auto found = known_.find(*hash); found != known_.end()) {
      node = found->second;
      break;
    }
  }
  for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
    node = child(node, frame_for(step->token, line));
    if (step->hash) known_.emplace(*step->hash, node);
  }
  return {Status::whole, node};
}

FrameId Stacks::frame_for(std::string_view token, std::uint64_t line) {
  FrameId& known = item_at(frames_, tokens_seen_.intern(token));
  if (known.valid()) return known;
  profile::Frame frame;
  if (const std::optional<Location> location = take_location(token)) {
    const auto [file, undeclared] = files_.try_emplace(location->file);
    if (undeclared) {
      diagnostics_.damage(
          line,
          fmt::format("no \"#File {}:\" line names this file, so its lines were dropped", location->file));
    }
    frame.range = profile_.symbols.add_line(file->second, location->line);
  }
  if (!token.empty())
    frame.function = profile_.symbols.add_function(function_named(token.substr(1, token.size() - 2)));
  return known = profile_.symbols.add_frame(frame);
}

/// Shiny brackets its own frames between two markers. One "on" too many is ignored.
NodeId Stacks::child(NodeId parent, FrameId frame) {
  profile::Symbols& symbols = profile_.symbols;
  profile::Frame described = symbols[frame];
  if (!described.function.valid() && !described.range.valid()) return parent;
  const bool marker = described.function.valid() && symbols[described.function].kind == Kind::internal;
  std::uint32_t hiding = hiding_[parent];
  if (marker || hiding > 0) {
    described.internal = true;
    frame = symbols.add_frame(described);
  }
  if (marker)
    hiding = symbols[described.function].name == kHideMarker ? hiding + 1 : std::max(hiding, 1U) - 1;
  const NodeId node = profile_.tree.child(parent, frame);
  if (node == hiding_.size()) hiding_.push_back(hiding);
  return node;
}

void Stacks::declare_file(std::uint32_t number, std::string_view path) {
  if (files_.insert_or_assign(number, profile_.symbols.add_file(path)).second) return;
  frames_.clear();
  known_.clear();
}

void Stacks::start_run() {
  files_.clear();
  frames_.clear();
  known_.clear();
}

}  // namespace spent::formats::r
