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

void Records::add(LineKind kind, std::string_view line) {
  switch (kind) {
    case LineKind::frame:
      return add_frame(line);
    case LineKind::source:
      if (calls_.empty()) break;
      calls_.back().source = samples_.intern(line);
      ends_in_kept_.reset();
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
      return add_remark(kind, line);
    case LineKind::record:
    case LineKind::spliced:
    case LineKind::unknown:
      break;
  }
  add_unreadable(kind, line);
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

void Records::add_frame(std::string_view line) {
  if (!record_ && layout_ == Layout::only_stacks) record_ = Record();
  if (!record_) return add_unreadable(LineKind::frame, line);
  const FrameLine frame = parse_frame_line(line).value_or(FrameLine());
  const Call call = call_of(frame);
  add_calls({&call, 1});
  ends_in_kept_.reset();
  ends_in_mark_ = call.object != 0 || frame.inlined;
}

void Records::add_calls(std::span<const Call> calls) {
  // Above a stack, what looked like a frame was the address of data.
  if (!std::exchange(own_lines_, true)) calls_.clear();
  if (calls_.size() + calls.size() > limits::kDepth) diagnostics_.fail(line_, deep_stack_refusal());
  const Call& call = calls.front();
  // Inlined frames name no object, but share their address with the frame that they are part of.
  for (auto inner = calls_.rbegin();
       call.object != 0 && inner != calls_.rend() && inner->object == 0 && inner->address == call.address;
       ++inner) {
    inner->object = call.object;
  }
  calls_.insert(calls_.end(), calls.begin(), calls.end());
  frames_added_ += calls.size();
  has_stacks_ = true;
  closed_ = false;
}

void Records::keep(std::uint32_t number, std::size_t frames, std::size_t lines) {
  ends_in_kept_ = number;
  if (number < kept_.size()) return;
  kept_.push_back({static_cast<std::uint32_t>(kept_calls_.size()), static_cast<std::uint32_t>(frames),
                   static_cast<std::uint32_t>(lines), ends_in_mark_});
  kept_calls_.insert(kept_calls_.end(), calls_.end() - static_cast<std::ptrdiff_t>(frames), calls_.end());
}

std::size_t Records::add_known(std::uint32_t number) {
  if (!record_) return 0;
  const Kept& kept = kept_[number];
  add_calls(std::span(kept_calls_).subspan(kept.first, kept.size));
  ends_in_kept_ = number;
  ends_in_mark_ = kept.ends_in_mark;
  return kept.lines;
}

profile::NodeId Records::stack() {
  if (!ends_in_kept_) return samples_.stack_of(calls_);
  Kept& kept = kept_[*ends_in_kept_];
  if (!kept.stack.valid()) kept.stack = samples_.stack_of(std::span(calls_).last(kept.size));
  return samples_.stack_of(std::span(calls_).first(calls_.size() - kept.size), kept.stack);
}

void Records::add_remark(LineKind kind, std::string_view line) {
  std::string_view text = line;
  if (take_prefix(text, "# cmdline :")) command_ = to_utf8(trim(text));
  if (kind == LineKind::comment) return;
  end_record();
  skipping_ = true;
  if (const std::size_t at = text.find("PERF_RECORD_LOST"); at != std::string_view::npos)
    diagnostics_.damage(line_, "perf lost samples here, for which a larger perf record -m makes room: " +
                                   excerpt(text.substr(at)));
}

void Records::add_unreadable(LineKind kind, std::string_view line) {
  if (skipping_ && (kind == LineKind::frame || kind == LineKind::source)) return;
  if (kind == LineKind::spliced) {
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
  diagnostics_.damage(line_, "expected a record or a frame of perf script, found " + excerpt(line));
}

void Records::end_record() {
  if (record_ && !closed_ && lacks_callers()) {
    diagnostics_.damage(line_, "a stack is truncated before its callers, and was dropped");
  } else if (record_) {
    samples_.add(*record_, stack());
  }
  record_.reset();
  ends_in_kept_.reset();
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
