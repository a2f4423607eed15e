#include "formats/r/stacks.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "base/byte_search.h"
#include "base/columns.h"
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
/// Past this, new stacks are parsed each time that they occur.
constexpr std::size_t kMostBytesSeen = 256 * limits::kMiB;

struct Location {
  std::uint32_t file;
  std::uint32_t line;
};

/// "2#7" and the space after it.
std::optional<Location> take_location(std::string_view& text) {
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

bool is_whole_stack(std::string_view text) {
  text = trim_right(text);
  if (text.empty() || text.starts_with("\" ")) return false;
  for (std::string_view token; !text.empty();) {
    if (take_token(text, token) != Stacks::Status::whole) return false;
  }
  return true;
}

Stacks::Parsed Stacks::parse(const SharedPool::Lookup& stack, std::uint64_t line) {
  if (!stack.number && stacks_seen_.bytes() > kMostBytesSeen) return parse_new(stack.text, line);
  NodeId& node = item_at(nodes_, stacks_seen_.add(stack));
  if (node.valid()) return {Status::whole, node};
  const Parsed parsed = parse_new(stack.text, line);
  node = parsed.node;
  return parsed;
}

Stacks::Parsed Stacks::parse_new(std::string_view stack, std::uint64_t line) {
  const std::size_t shared_bytes = common_suffix_size(stack, previous_);
  std::size_t tails = previous_tails_.size();
  tokens_.clear();
  for (std::string_view rest = stack;;) {
    while (previous_tails_[tails - 1].bytes > std::min(rest.size(), shared_bytes)) --tails;
    if (previous_tails_[tails - 1].bytes == rest.size()) break;
    Token& token = tokens_.emplace_back(Token{.tail_bytes = rest.size()});
    if (const Status status = take_token(rest, token.text); status != Status::whole) return {status};
    if (is_spliced(token.text)) return {Status::spliced};
    if (tokens_.size() > limits::kDepth) break;
  }
  if (tails - 1 + tokens_.size() > limits::kDepth) diagnostics_.fail(line, deep_stack_refusal());
  previous_ = stack;
  previous_tails_.resize(tails);
  for (auto token = tokens_.rbegin(); token != tokens_.rend(); ++token) {
    const NodeId node = child(previous_tails_.back().node, frame_for(token->text, line));
    previous_tails_.push_back({token->tail_bytes, node});
  }
  return {Status::whole, previous_tails_.back().node};
}

/// A name may hold quotes, as `x[["a"]]` does. Its last quote opens another record if a record's figures
/// stand before it, or if it has no partner and a function of this profile follows it.
bool Stacks::is_spliced(std::string_view token) const {
  if (!token.ends_with('"')) return false;
  const std::size_t open = token.find('"');
  const std::string_view name = token.substr(open + 1, token.size() - open - 2);
  if (!contains(name, "\"") || name.ends_with("\"]]")) return false;
  const std::size_t quote = name.rfind('"');
  if (std::string_view before = name.substr(0, quote); before.ends_with(':')) {
    before.remove_suffix(1);
    if (take_last_integer(before)) return true;
  }
  return std::ranges::count(name, '"') % 2 == 1 && names_.contains(name.substr(quote + 1));
}

FrameId Stacks::frame_for(std::string_view token, std::uint64_t line) {
  FrameId& seen = item_at(frames_, tokens_seen_.intern(token));
  if (seen.valid()) return seen;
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
  if (!token.empty()) {
    frame.function = profile_.symbols.add_function(function_named(token.substr(1, token.size() - 2)));
    names_.insert(profile_.symbols[frame.function].name);
  }
  return seen = profile_.symbols.add_frame(frame);
}

/// R does not say where a function begins. One without a name is mostly written on the line that calls it or
/// hands it on, so that line stands for it if it is in the same file.
profile::FunctionId Stacks::anonymous_function(NodeId parent, const profile::Frame& frame) {
  constexpr int kMostCallers = 8;
  profile::Symbols& symbols = profile_.symbols;
  profile::Function function = symbols[frame.function];
  function.file = symbols[frame.range].file;
  for (int caller = 0; parent != profile::kRoot && caller < kMostCallers; ++caller) {
    if (const profile::RangeId range = symbols[profile_.tree.frame(parent)].range; range.valid()) {
      if (symbols[range].file == function.file) function.line = symbols[range].line;
      break;
    }
    parent = profile_.tree.parent(parent);
  }
  return symbols.add_function(function);
}

/// Shiny brackets its own frames between two markers. One "on" too many is ignored.
NodeId Stacks::child(NodeId parent, FrameId frame) {
  profile::Symbols& symbols = profile_.symbols;
  profile::Frame described = symbols[frame];
  if (!described.function.valid() && !described.range.valid()) return parent;
  if (described.function.valid() && described.range.valid() &&
      profile::is_anonymous(symbols[described.function].name)) {
    described.function = anonymous_function(parent, described);
    frame = symbols.add_frame(described);
  }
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

void Stacks::forget_nodes() {
  frames_.clear();
  nodes_.clear();
  previous_.clear();
  previous_tails_.resize(1);
}

void Stacks::declare_file(std::uint32_t number, std::string_view path) {
  if (files_.insert_or_assign(number, profile_.symbols.add_file(path)).second) return;
  forget_nodes();
}

void Stacks::start_run() {
  files_.clear();
  forget_nodes();
}

}  // namespace spent::formats::r
