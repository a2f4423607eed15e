#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

/// The lines that `perf script` prints. Which columns they have depends on its option -F.
namespace spent::formats::perf_script {

/// What tells the first line of a record from the others.
enum class Layout : std::uint8_t {
  usual,        ///< A time or an event, after a command or thread.
  few_columns,  ///< Anything else, above a stack.
  flat,         ///< Anything else, followed by the only frame.
  only_stacks,  ///< Nothing: it is blank.
};

/// [COMMAND] [[PID/]TID] [[CPU]] [MODE] [DATE] [SECONDS:] [PERIOD] [EVENT:] [TEXT] [FRAME]
struct RecordLine {
  std::string_view command;
  std::optional<std::int64_t> process;
  std::optional<std::int64_t> thread;
  std::optional<double> seconds;
  std::optional<double> period;
  std::string_view event;
  std::string_view frame;  ///< Only in a recording without stacks.
};
std::optional<RecordLine> parse_record_line(std::string_view line, Layout layout);

/// ADDRESS [SYMBOL[+0xOFFSET]] [(OBJECT)]
struct FrameLine {
  std::uint64_t address = 0;
  std::string_view symbol;
  std::string_view object;  ///< Empty if it is not given, or is given as "(inlined)".
  bool inlined = false;
};
std::optional<FrameLine> parse_frame_line(std::string_view line);
/// Whether it is laid out as a frame of a stack: a tab, or the blanks of one, and an address in 16 columns.
bool is_stack_line(std::string_view line);

/// What -F +srcline prints below a frame: FILE:LINE [(inlined)]. Unknown parts are empty or 0.
struct SourceLine {
  std::string_view file;
  unsigned line = 0;
};
SourceLine parse_source_line(std::string_view line);

enum class LineKind : std::uint8_t {
  blank,
  comment,
  record,
  frame,
  source,
  detail,     ///< Registers, an instruction or source code, below a record.
  side_band,  ///< PERF_RECORD_COMM and the like, which are not samples.
  spliced,    ///< A cut frame that runs into the first line of another record.
  unknown,
};
/// Fills `record` if that is the kind.
LineKind kind_of_line(std::string_view line, Layout layout, RecordLine& record);

}  // namespace spent::formats::perf_script
