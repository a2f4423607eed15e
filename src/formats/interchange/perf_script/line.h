#pragma once

#include <optional>
#include <string_view>

/// The three kinds of line that `perf script` prints. Which columns they have depends on its options.
namespace spent::formats::perf_script {

/// COMMAND [PID/]TID [[CPU]] [SECONDS:] [PERIOD] [EVENT:] REST
struct RecordLine {
  std::string_view command;
  double thread = 0;
  std::optional<double> seconds;
  std::optional<double> period;
  std::string_view event;
  std::string_view rest;  ///< The only frame of a recording without stacks, or a tracepoint's text.
};
std::optional<RecordLine> parse_record_line(std::string_view line);

/// ADDRESS [SYMBOL[+0xOFFSET]] [(OBJECT)]
struct FrameLine {
  std::string_view address;
  std::string_view symbol;
  std::string_view object;  ///< Empty if it is not given, or is given as "(inlined)".
  bool inlined = false;
};
std::optional<FrameLine> parse_frame_line(std::string_view line);

/// What -F +srcline prints below a frame: FILE:LINE [(inlined)]. Unknown parts are empty or 0.
struct SourceLine {
  std::string_view file;
  unsigned line = 0;
};
SourceLine parse_source_line(std::string_view line);

}  // namespace spent::formats::perf_script
