#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/format.h"
#include "formats/interchange/perf_script/line.h"
#include "formats/interchange/perf_script/samples.h"

namespace spent::formats::perf_script {

/// A line that is not the first of a record. Most recur, so each is parsed once.
struct ParsedLine {
  LineKind kind = LineKind::unknown;
  std::string_view text;
  FrameLine frame;
  std::optional<Call> call;  ///< What a frame or a source line says, once Records has seen it.
};

/// Puts lines together into records, and keeps those that are whole.
class Records {
 public:
  Records(Diagnostics& diagnostics, Layout layout)
      : diagnostics_(diagnostics), samples_(diagnostics), layout_(layout) {}

  /// Comes before each line. `unterminated` is for a last line without a line end.
  void move_to(std::uint64_t line, bool unterminated) {
    line_ = line;
    unterminated_ = unterminated;
  }
  void add(const RecordLine& line);
  void add(ParsedLine& line);
  profile::Profile finish();

 private:
  Call call_of(const FrameLine& frame);
  void add_frame(ParsedLine& line);
  void add_remark(const ParsedLine& line);
  void add_unreadable(const ParsedLine& line);
  void end_record();
  void drop_record(std::string cause);
  bool lacks_callers() const;
  bool ends_inside_a_line() const;

  Diagnostics& diagnostics_;
  Samples samples_;
  Layout layout_;
  std::string command_;
  bool has_stacks_ = false;
  std::uint64_t line_ = 0;
  bool unterminated_ = false;

  std::optional<Record> record_;
  std::vector<Call> calls_;    ///< Innermost first.
  bool own_lines_ = false;     ///< Whether they are from lines below the record's first.
  bool closed_ = false;        ///< Whether a blank line has followed them.
  bool ends_in_mark_ = false;  ///< Whether the last line ended in an object, which shows it to be whole.
  bool skipping_ = false;      ///< Over the frames of a record that is lost.
};

}  // namespace spent::formats::perf_script
