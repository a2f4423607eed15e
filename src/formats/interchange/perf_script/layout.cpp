#include "formats/interchange/perf_script/layout.h"

#include "base/lines.h"
#include "base/scan.h"
#include "formats/interchange/perf_script/perf_script.h"

namespace spent::formats::perf_script {
namespace {

/// The next line that could be a record or a frame; empty if there is none.
std::string_view take_content_line(std::string_view& text) {
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    const bool is_source = line.starts_with("  ") && parse_source_line(line).line != 0;
    if (!line.starts_with('#') && !trim(line).empty() && !is_source && !contains(line, "PERF_RECORD_"))
      return line;
  }
  return {};
}

bool is_flat_record(std::string_view line) {
  const auto record = parse_record_line(line, Layout::flat);
  const auto frame = record ? parse_frame_line(record->frame) : std::nullopt;
  constexpr std::uint64_t kLowestAddress = 0x100;  // Any indented text may start with a small number.
  return frame && frame->address >= kLowestAddress && !frame->symbol.empty() &&
         !is_digit(frame->symbol.front());
}

}  // namespace

Layout layout_of(std::string_view head) {
  bool has_stacks = false;
  bool has_other_lines = false;
  for (std::string_view line = take_content_line(head); !line.empty(); line = take_content_line(head)) {
    if (parse_record_line(line, Layout::usual)) return Layout::usual;
    has_stacks |= is_stack_line(line);
    has_other_lines |= !head.empty() && parse_record_line(line, Layout::few_columns);
  }
  if (!has_stacks) return Layout::flat;
  return has_other_lines ? Layout::few_columns : Layout::only_stacks;
}

bool sniff(std::string_view head) {
  std::string_view rest = head;
  const std::string_view first = take_content_line(rest);
  const std::string_view second = take_content_line(rest);
  if (const auto record = parse_record_line(first, Layout::usual)) {
    for (const std::string_view text : {record->frame, second}) {
      const auto frame = parse_frame_line(text);
      if (frame && (!frame->object.empty() || frame->inlined || text.starts_with('\t'))) return true;
    }
    return is_flat_record(first) || (record->seconds && !record->event.empty() &&
                                     (second.empty() || parse_record_line(second, Layout::usual)));
  }
  if (is_stack_line(first)) return layout_of(head) == Layout::only_stacks;
  if (is_stack_line(second))
    return parse_record_line(first, Layout::few_columns) && layout_of(head) == Layout::few_columns;
  return is_flat_record(first) && is_flat_record(second) && layout_of(head) == Layout::flat;
}

}  // namespace spent::formats::perf_script
