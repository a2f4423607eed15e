#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/format.h"
#include "formats/interchange/perf_script/line.h"
#include "formats/interchange/perf_script/samples.h"

namespace spent::formats::perf_script {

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
  /// Any other line.
  void add(LineKind kind, std::string_view line);
  profile::Profile finish();

  bool is_open() const { return record_.has_value(); }
  /// So far, in all records.
  std::size_t frames_added() const { return frames_added_; }
  /// Keeps the last frames, which took so many lines, under a number. New numbers count up from 0.
  void keep(std::uint32_t number, std::size_t frames, std::size_t lines);
  /// Adds kept frames in place of their lines, and returns the count of those; 0 if no record is open.
  std::size_t add_known(std::uint32_t number);

 private:
  struct Kept {
    std::uint32_t first = 0;  ///< In kept_calls_.
    std::uint32_t size = 0;
    std::uint32_t lines = 0;
    bool ends_in_mark = false;
    profile::NodeId stack;  ///< Once they have been the outermost frames of a whole record.
  };

  Call call_of(const FrameLine& frame);
  void add_frame(std::string_view line);
  void add_calls(std::span<const Call> calls);
  void add_remark(LineKind kind, std::string_view line);
  void add_unreadable(LineKind kind, std::string_view line);
  profile::NodeId stack();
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
  std::size_t frames_added_ = 0;
  std::vector<Kept> kept_;
  std::vector<Call> kept_calls_;

  std::optional<Record> record_;
  std::optional<std::uint32_t> ends_in_kept_;  ///< Their number, if calls_ ends in kept frames.
  std::vector<Call> calls_;                    ///< Innermost first.
  bool own_lines_ = false;                     ///< Whether they are from lines below the record's first.
  bool closed_ = false;                        ///< Whether a blank line has followed them.
  bool ends_in_mark_ = false;  ///< Whether the last line ended in an object, which shows it to be whole.
  bool skipping_ = false;      ///< Over the frames of a record that is lost.
};

}  // namespace spent::formats::perf_script
