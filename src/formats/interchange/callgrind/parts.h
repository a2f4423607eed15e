#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.h"
#include "formats/interchange/callgrind/document.h"
#include "formats/interchange/callgrind/line_scanner.h"

namespace spent::formats::callgrind {

/// Reads the "key: value" lines around each part of a file, and checks that each part is whole.
class Parts {
 public:
  Parts(Document& document, Diagnostics& diagnostics) : document_(document), diagnostics_(diagnostics) {}

  void read_header(std::string_view key, std::string_view value, std::uint64_t line);
  /// Adds a self cost of the part's first event.
  void add_to_total(double cost) { total_ += cost; }
  /// Whether a last line that has no line end, and this many counts, cannot be trusted.
  bool may_be_cut(std::string_view line, std::size_t counts) const;
  void finish(std::uint64_t line);

  const Layout& layout() const { return layout_; }
  /// The event of each count on a cost line.
  const std::vector<std::uint32_t>& columns() const { return columns_; }

 private:
  /// The line that the part's writer always ends it with.
  enum class Ending : std::uint8_t { none, totals, xdebug_summary, cachegrind_summary };

  void begin_part(std::string_view events, std::uint64_t line);
  void read_positions(std::string_view names, std::uint64_t line);
  void check_total(std::string_view value, std::uint64_t line);
  bool lacks_ending() const;

  Document& document_;
  Diagnostics& diagnostics_;
  std::map<std::string, std::string, std::less<>> descriptions_;  ///< Of events.
  std::vector<std::uint32_t> columns_;
  Layout layout_;
  int layout_changes_ = 0;
  bool has_command_ = false;
  bool has_other_than_cachegrinds_keys_ = false;
  Ending awaited_ = Ending::none;
  double total_ = 0;
};

}  // namespace spent::formats::callgrind
