#include "record/rprof_copy.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/compression.h"
#include "base/scan.h"
#include "record/files.h"

namespace spent::record {
namespace {

/// "2#7 ", as its two numbers.
std::optional<std::pair<std::uint32_t, std::uint32_t>> take_location(std::string_view& text) {
  std::string_view rest = text;
  const auto file = take_integer<std::uint32_t>(rest);
  const auto line = file && take_prefix(rest, "#") ? take_integer<std::uint32_t>(rest) : std::nullopt;
  if (!line || !take_prefix(rest, " ")) return std::nullopt;
  text = rest;
  return std::pair(*file, *line);
}

/// Up to and with the first `end`, or all.
std::string_view take_through(std::string_view& text, std::string_view end) {
  const std::string_view taken = text.substr(0, std::min(text.find(end, 1), text.size()) + end.size());
  text.remove_prefix(taken.size());
  return taken;
}

}  // namespace

void RprofCopy::add(std::string_view lines) {
  while (!lines.empty()) {
    std::string_view line = take_until(lines, '\n');
    // R's buffer may have been written up to the middle of a sample.
    if (const std::size_t mark = line.find("#spent "); mark != std::string_view::npos) {
      add_mark(line.substr(mark + 7));
    } else if (take_prefix(line, "#File ")) {
      const std::uint32_t number = take_integer<std::uint32_t>(line).value_or(0);
      take_prefix(line, ": ");
      origins_[number] = line.empty() ? std::nullopt : std::optional(origin_of(line));
    } else if (line.starts_with(':') && !contains(line, "\".spent_hook\"")) {
      add_sample(line);
    }
  }
  flush();
}

void RprofCopy::add_mark(std::string_view mark) {
  const std::string_view kind = take_until(mark, ' ');
  time_ = parse_number(take_until(mark, ' ')).value_or(0) - session_.epoch();
  if (is_anchored_) write_anchor();  // It ends the samples before it.
  is_anchored_ = false;
  if (kind == "start") folder_ = mark;
  if (kind == "statement") statement_ = origin_of(mark);
}

RprofCopy::Origin RprofCopy::origin_of(std::string_view name) {
  Origin origin;
  if (const std::size_t at = name.rfind("@@"); at != std::string_view::npos) {
    origin.line = parse_integer<std::uint32_t>(name.substr(at + 2)).value_or(1);
    name = name.substr(0, at);
  }
  if (name.starts_with(session_.spool().native())) {
    origin.file = session_.sources.name_for_text("expr", bytes_of(name));
  } else if (!name.empty()) {
    origin.file = session_.sources.name_for_file(name, folder_);
  }
  return origin;
}

std::string RprofCopy::location(const Origin& origin, std::uint32_t line) {
  if (origin.file.empty()) return "";
  const auto [entry, added] = numbers_.try_emplace(origin.file, numbers_.size() + 1);
  if (added) {
    text_ += fmt::format("#File {}: {}\n", entry->second, origin.file);
    session_.sources.save(origin.file);
  }
  return fmt::format("{}#{} ", entry->second, origin.line + line - 1);
}

void RprofCopy::add_sample(std::string_view sample) {
  const int slowdown = session_.slowdown();
  // Not every nth, which a loop could keep step with.
  if (slowdown > 1 && (++all_samples_ * 0x9E3779B97F4A7C15) >= UINT64_MAX / slowdown) return;
  if (slowdown != slowdown_) start_file();
  if (!is_anchored_) write_anchor();
  is_anchored_ = true;

  const std::size_t figures = sample.substr(0, sample.find_first_not_of(":0123456789")).rfind(':') + 1;
  std::string copy(sample.substr(0, figures));
  sample.remove_prefix(figures);
  bool ends_in_location = false;
  while (!sample.empty()) {
    const auto found = take_location(sample);
    ends_in_location = found.has_value();
    if (found) {
      copy += location(origins_[found->first].value_or(statement_), found->second);
    } else {
      copy += take_through(sample, "\" ");
    }
  }
  if (!ends_in_location) copy += location(statement_, 1);
  text_.append(copy).append("\n");
  ++samples_;
}

/// A file has one interval.
void RprofCopy::start_file() {
  if (is_anchored_) {
    time_ = std::max(time_, session_.now());
    write_anchor();
  }
  flush();
  is_anchored_ = false;
  slowdown_ = session_.slowdown();
  path_ = session_.new_path("Rprof", slowdown_ > 1 ? ".out.gz" : ".out");
  samples_ = 0;
  numbers_.clear();
  text_ = fmt::format("memory profiling: GC profiling: line profiling: sample.interval={:.0f}\n",
                      interval_ * slowdown_);
  session_.list({.path = path_, .profiler = "r", .process = process_, .time = time_});
  if (slowdown_ > 1)
    session_.note("R's samples were thinned as the job grew long, so its allocation is a lower bound");
}

void RprofCopy::write_anchor() { session_.journal.anchor(path_, {time_, samples_}); }

void RprofCopy::flush() {
  if (text_.empty()) return;
  append_bytes(session_.folder.root() / path_, slowdown_ > 1 ? gzip(text_, 3) : text_);
  text_.clear();
}

}  // namespace spent::record
