#include "formats/r/rprof_line.h"

#include <array>

#include "base/scan.h"

namespace spent::formats::r {
namespace {

/// ":small:large:nodes:dups:", where the vector heaps count cells of 8 bytes.
std::optional<Memory> take_memory(std::string_view& text) {
  std::string_view rest = text;
  std::array<double, 4> fields{};
  for (double& field : fields) {
    const Digits digits = take_prefix(rest, ":") ? leading_digits(rest) : Digits();
    if (!digits.fit()) return std::nullopt;
    rest.remove_prefix(digits.count);
    field = static_cast<double>(digits.value);
  }
  if (!take_prefix(rest, ":")) return std::nullopt;
  text = rest;
  return Memory{8 * (fields[0] + fields[1]), fields[3]};
}

}  // namespace

std::optional<RunHeader> parse_run_header(std::string_view line) {
  line = trim(line);
  RunHeader header;
  header.memory = take_prefix(line, "memory profiling: ");
  header.gc = take_prefix(line, "GC profiling: ");
  header.lines = take_prefix(line, "line profiling: ");
  if (!take_prefix(line, kInterval)) return std::nullopt;
  header.interval = line;
  return header;
}

Line::Line(std::string_view line)
    : text(line), last(line.empty() ? '\0' : line.back()), memory(take_memory(line)), stack{trim(line)} {}

}  // namespace spent::formats::r
