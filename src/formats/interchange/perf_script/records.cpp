#include "formats/interchange/perf_script/records.h"

#include <utility>

#include "base/depth.h"
#include "base/scan.h"
#include "base/text.h"
#include "formats/interchange/perf_script/broken_stacks.h"

namespace spent::formats::perf_script {

void Records::add(const RecordLine& line) {
  end_record();
  record_ = Record{samples_.intern(line.command),
                   samples_.intern(line.event),
                   line.process,
                   line.thread,
                   line.seconds,
                   line.period};
  const auto frame = line.frame.empty() ? std::nullopt : parse_frame_line(line.frame);
  if (frame) calls_.push_back(call_of(*frame));
  ends_in_mark_ = frame && !frame->object.empty();
}

void Records::add(ParsedLine& line) {
  switch (line.kind) {
    case LineKind::frame:
      return add_frame(line);
    case LineKind::source:
      if (calls_.empty()) break;
      if (!line.call) line.call = Call{.source = samples_.intern(line.text)};
      calls_.back().source = line.call->source;
      ends_in_mark_ = false;
      return;
    case LineKind::blank:
      if (unterminated_ && record_ && !closed_) break;  // The indent of a line that was cut.
      [[fallthrough]];
    case LineKind::detail:
      closed_ = true;
      if (layout_ == Layout::only_stacks) end_record();
      return;
    case LineKind::comment:
    case LineKind::side_band:
      return add_remark(line);
    case LineKind::record:
    case LineKind::spliced:
    case LineKind::unknown:
      break;
  }
  add_unreadable(line);
}

profile::Profile Records::finish() {
  if (record_ && !closed_ && ends_inside_a_line()) {
    drop_record("the file is truncated inside a record, which was dropped");
  }
  end_record();
  profile::Profile profile = samples_.finish();
  if (!command_.empty()) profile.info.emplace_back("command", command_);
  if (has_stacks_) warn_of_broken_stacks(profile, diagnostics_);
  return profile;
}

Call Records::call_of(const FrameLine& frame) {
  return {.symbol = samples_.intern(frame.symbol),
          .object = samples_.intern(frame.object),
          .address = frame.address};
}

void Records::add_frame(ParsedLine& line) {
  if (!record_ && layout_ == Layout::only_stacks) record_ = Record();
  if (!record_) return add_unreadable(line);
  // Above a stack, what looked like a frame was the address of data.
  if (!std::exchange(own_lines_, true)) calls_.clear();
  if (calls_.size() == limits::kDepth) diagnostics_.fail(line_, deep_stack_refusal());
  if (!line.call) line.call = call_of(line.frame);
  const Call& call = *line.call;
  // Inlined frames name no object, but share their address with the frame that they are part of.
  for (auto inner = calls_.rbegin();
       call.object != 0 && inner != calls_.rend() && inner->object == 0 && inner->address == call.address;
       ++inner) {
    inner->object = call.object;
  }
  calls_.push_back(call);
  has_stacks_ = true;
  closed_ = false;
  ends_in_mark_ = call.object != 0 || line.frame.inlined;
}

void Records::add_remark(const ParsedLine& line) {
  std::string_view text = line.text;
  if (take_prefix(text, "# cmdline :")) command_ = to_utf8(trim(text));
  if (line.kind == LineKind::comment) return;
  end_record();
  skipping_ = true;
  if (const std::size_t at = text.find("PERF_RECORD_LOST"); at != std::string_view::npos)
    diagnostics_.damage(line_, "perf lost samples here, for which a larger perf record -m makes room: " +
                                   excerpt(text.substr(at)));
}

void Records::add_unreadable(const ParsedLine& line) {
  if (skipping_ && (line.kind == LineKind::frame || line.kind == LineKind::source)) return;
  if (line.kind == LineKind::spliced) {
    if (closed_) end_record();
    return drop_record("a stack is cut short and runs into another record; both were dropped");
  }
  if (unterminated_ && record_ && !closed_ && has_stacks_)
    return drop_record("the file is truncated inside a record, which was dropped");
  if (unterminated_) {
    end_record();
    return diagnostics_.damage(line_, "the file is truncated inside this line");
  }
  skipping_ = !record_;
  diagnostics_.damage(line_, "expected a record or a frame of perf script, found " + excerpt(line.text));
}

void Records::end_record() {
  if (record_ && !closed_ && lacks_callers()) {
    diagnostics_.damage(line_, "a stack is truncated before its callers, and was dropped");
  } else if (record_) {
    samples_.add(*record_, calls_);
  }
  record_.reset();
  calls_.clear();
  own_lines_ = closed_ = skipping_ = false;
}

void Records::drop_record(std::string cause) {
  record_.reset();
  end_record();
  skipping_ = true;
  diagnostics_.damage(line_, std::move(cause));
}

/// perf ends a stack with a blank line, but that is easily lost. So a stack without one is whole unless it
/// stops where no other has.
bool Records::lacks_callers() const {
  return own_lines_ && samples_.always_had_a_caller(calls_.back().symbol);
}

/// Likewise for the end of the last line.
bool Records::ends_inside_a_line() const {
  if (has_stacks_ && !own_lines_) return true;
  return unterminated_ && !ends_in_mark_ && (calls_.empty() || !samples_.has_been_outermost(calls_.back()));
}

}  // namespace spent::formats::perf_script
