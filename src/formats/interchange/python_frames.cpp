#include "formats/interchange/python_frames.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>

#include "base/scan.h"
#include "base/text.h"

namespace spent::formats {
namespace {

struct PlacedName {
  std::string_view name;
  std::string_view file;
  std::uint32_t line = 0;
};

/// Removes ":12" from the end.
std::optional<std::uint32_t> take_line_number(std::string_view& text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const auto line = parse_integer<std::int32_t>(text.substr(colon + 1));
  if (!line) return std::nullopt;
  text = text.substr(0, colon);
  return static_cast<std::uint32_t>(std::max(*line, 0));
}

/// "f (a.py:12)" or "f (a.py)". A file's name may hold parentheses too.
std::optional<PlacedName> split_py_spy(std::string_view text) {
  if (!text.ends_with(')')) return std::nullopt;
  int depth = 0;
  for (std::size_t at = text.size(); at-- > 2;) {
    depth += static_cast<int>(text[at] == ')') - static_cast<int>(text[at] == '(');
    if (depth != 0) continue;
    if (text[at - 1] != ' ') break;
    std::string_view file = text.substr(at + 1, text.size() - at - 2);
    const std::uint32_t line = take_line_number(file).value_or(0);
    return PlacedName{text.substr(0, at - 1), file, line};
  }
  return std::nullopt;
}

/// "a.py:f:12", or ":GC:".
std::optional<PlacedName> split_austin(std::string_view text) {
  const std::uint32_t line = take_line_number(text).value_or(0);
  if (line == 0 && text.ends_with(':')) text.remove_suffix(1);
  // A native function's name may hold "::".
  const std::size_t colon = text.substr(0, text.find("::")).rfind(':');
  if (colon == std::string_view::npos || colon + 1 == text.size()) return std::nullopt;
  return PlacedName{text.substr(colon + 1), text.substr(0, colon), line};
}

/// Removes `process 7:"COMMAND";`, whose command may hold semicolons, and returns the number.
std::optional<std::int64_t> take_py_spy_process(std::string_view& stack) {
  std::string_view rest = stack;
  const auto number = take_prefix(rest, "process ") ? take_integer<std::int64_t>(rest) : std::nullopt;
  if (!number || !take_prefix(rest, ":\"")) return std::nullopt;
  const std::size_t end = rest.find("\";");
  stack = rest.substr(end == std::string_view::npos ? rest.size() : end + 2);
  return number;
}

/// Removes the frames of a task, and says what they name.
profile::Track take_track(std::string_view& stack, Dialect dialect) {
  profile::Track track;
  std::string_view rest = stack;
  std::string_view thread;
  std::string_view thread_name;
  if (dialect == Dialect::py_spy) {
    while (const auto process = take_py_spy_process(stack)) track.process = process;
    if (take_prefix(stack, "thread (")) {
      thread_name = take_until(stack, ';');
      thread = take_until(thread_name, ')');
      take_prefix(thread_name, ":");
    }
  } else if (const auto process = take_prefix(rest, "P") ? take_integer<std::int64_t>(rest) : std::nullopt;
             process && take_prefix(rest, ";T")) {
    track.process = process;
    thread = take_until(rest, ';');
    stack = rest;
  }
  // Austin puts the interpreter's number before the thread's.
  track.thread = parse_integer<std::int64_t>(thread.substr(thread.rfind(':') + 1));
  if (track.process) track.name = fmt::format("process {}", *track.process);
  if (!thread.empty())
    track.name += fmt::format("{}thread {}{}", track.process ? " " : "", thread, thread_name);
  return track;
}

bool is_of_python(const PlacedName& frame) {
  return frame.file.ends_with(".py") || frame.file.starts_with('<') || frame.name == "<module>";
}

}  // namespace

Dialect dialect_of(const std::vector<std::string_view>& stacks) {
  std::size_t frames = 0;
  std::size_t placed = 0;
  bool has_python = false;
  for (std::string_view stack : stacks) {
    if (!take_task(stack, Dialect::austin).empty()) return Dialect::austin;
    has_python |= !take_task(stack, Dialect::py_spy).empty();
    for (; !stack.empty(); ++frames) {
      const auto frame = split_py_spy(take_until(stack, ';'));
      placed += frame ? 1 : 0;
      has_python |= frame && is_of_python(*frame);
    }
  }
  // Not all, since the last may be cut, and native frames may lack a file.
  return has_python && 4 * placed >= 3 * frames ? Dialect::py_spy : Dialect::plain;
}

std::string_view take_task(std::string_view& stack, Dialect dialect) {
  const std::string_view whole = stack;
  if (dialect != Dialect::plain) take_track(stack, dialect);
  const std::string_view task = whole.substr(0, whole.size() - stack.size());
  return task.ends_with(';') ? task.substr(0, task.size() - 1) : task;
}

profile::Track track_of_task(std::string_view task, Dialect dialect) {
  profile::Track track = take_track(task, dialect);
  track.name = track.name.empty() ? "unnamed" : to_utf8(track.name);
  return track;
}

profile::FrameId add_frame(profile::Symbols& symbols, std::string_view text, Dialect dialect) {
  const auto placed = dialect == Dialect::plain    ? std::nullopt
                      : dialect == Dialect::py_spy ? split_py_spy(text)
                                                   : split_austin(text);
  if (!placed) return symbols.add_frame({symbols.add_function({.name = text})});
  // A native frame without debugging information names its library.
  if (placed->line == 0 && (placed->file.ends_with(".so") || contains(placed->file, ".so.")))
    return symbols.add_frame({symbols.add_function({.name = placed->name, .module = placed->file})});

  const bool is_collector = placed->file.empty() && placed->name == "GC";
  const profile::FileId file = placed->file.empty() ? profile::FileId() : symbols.add_file(placed->file);
  const profile::FunctionId function =
      symbols.add_function({.name = placed->name,
                            .file = file,
                            .kind = is_collector ? profile::Kind::gc : profile::Kind::ordinary},
                           placed->file);
  return symbols.add_frame({function, symbols.add_line(file, placed->line)});
}

}  // namespace spent::formats
