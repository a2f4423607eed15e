#include <fmt/core.h>

#include <algorithm>

#include "base/demangle.h"
#include "base/depth.h"
#include "base/id_table.h"
#include "base/pattern.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/interchange/limits.h"
#include "formats/interchange/pprof/differences.h"
#include "formats/interchange/pprof/header.h"
#include "formats/interchange/pprof/message.h"
#include "formats/interchange/pprof/passes.h"
#include "formats/interchange/pprof/pprof.h"
#include "formats/interchange/roles.h"
#include "formats/interchange/unit_spellings.h"
#include "formats/interchange/writing.h"
#include "profile/stack_writer.h"

namespace spent::formats::pprof {
namespace {

using profile::FrameId;
using profile::FunctionId;
using profile::StackWriter;

std::uint32_t line_number(std::uint64_t line) {
  return line <= INT32_MAX ? static_cast<std::uint32_t>(line) : 0;
}

/// drop_frames and keep_frames are matched against a name without its parameters.
std::string_view without_parameters(std::string_view name) {
  for (std::size_t at = name.find('('); at != std::string_view::npos; at = name.find('(', at + 1)) {
    const bool in_name =
        name.substr(at).starts_with("(anonymous namespace)") || name.substr(0, at).ends_with("operator");
    if (!in_name) return name.substr(0, at);
  }
  return name;
}

/// Tables refer to one another and come in any order, so each is looked for in turn.
class Reader {
 public:
  explicit Reader(Reading& reading)
      : passes_(reading),
        message_(passes_.tables()),
        header_(message_),
        diagnostics_(reading.diagnostics),
        profile_(reading.contents.add_run()) {}

  void read(std::optional<profile::Grouping> only_table) {
    for_each(message_, ProfileField::string_table, [&](auto bytes) { strings_.push_back(bytes); });
    if (strings_.empty()) fail("it has no string table, so it may be truncated");
    has_base_ = std::ranges::find(strings_, kBaseLabel) != strings_.end();
    for_each(message_, ProfileField::sample_type, [&](auto bytes) { read_sample_type(bytes); });
    if (profile_.metrics.empty()) fail("it has no sample types");
    for_each(message_, ProfileField::mapping, [&](auto bytes) { read_mapping(bytes); });
    for_each(message_, ProfileField::function, [&](auto bytes) { read_function(bytes); });
    for_each(message_, ProfileField::location, [&](auto bytes) { read_location(bytes); });
    find_dropped_functions();
    StackWriter stacks(profile_, only_table);
    Differences differences(profile_.metrics.size());
    passes_.for_each_sample([&](std::string_view bytes) {
      read_sample(bytes, stacks);
      differences.add(values_, is_of_base(bytes));
    });
    stacks.finish();
    read_header(
        message_, [this](std::uint64_t index) { return text(index); }, profile_);
    differences.state_totals(profile_, diagnostics_);
    profile_.how_to_get_lines = "Add symbols with `go tool pprof -proto PROGRAM PROFILE`.";
  }

 private:
  struct Function {
    std::string_view name;
    profile::FileId file;
    std::uint32_t line = 0;
  };
  template <class Entry>
  using Table = absl::flat_hash_map<std::uint64_t, Entry>;

  void read_sample_type(std::string_view bytes) {
    if (profile_.metrics.size() == kMostMetrics)
      fail(fmt::format("over the limit of {} sample types", kMostMetrics));
    const Numbers<ValueTypeField> fields(bytes);
    std::string name = to_utf8(text(fields[ValueTypeField::type]));
    if (name.empty() || profile_.find_metric(name)) name += fmt::format("#{}", profile_.metrics.size() + 1);
    const std::string written = to_utf8(text(fields[ValueTypeField::unit]));
    const ScaledUnit unit =
        unit_spelt(written).value_or(ScaledUnit{written.empty() ? unit::kCount : written});
    profile_.add_metric(name, unit.name, role_of(name, unit.name, profile::Role::count));
    factors_.push_back(unit.factor);
  }

  void read_mapping(std::string_view bytes) {
    const Numbers<MappingField> fields(bytes);
    define(mappings_, "mapping", fields[MappingField::id], text(fields[MappingField::filename]));
  }

  void read_function(std::string_view bytes) {
    const Numbers<FunctionField> fields(bytes);
    const std::string_view name = text(fields[FunctionField::name]);
    const std::string_view file = text(fields[FunctionField::filename]);
    define(functions_, "function", fields[FunctionField::id],
           Function{name.empty() ? text(fields[FunctionField::system_name]) : name,
                    file.empty() ? profile::FileId() : profile_.symbols.add_file(file),
                    file.empty() ? 0 : line_number(fields[FunctionField::start_line])});
  }

  void read_location(std::string_view bytes) {
    const Numbers<LocationField> fields(bytes);
    const std::uint64_t mapping = fields[LocationField::mapping_id];
    const std::string_view module = mapping == 0 ? "" : find(mappings_, "mapping", mapping);
    const auto first = static_cast<std::uint32_t>(location_frames_.size());
    for_each(bytes, LocationField::line, [&](std::string_view line_bytes) {
      const Numbers<LineField> line(line_bytes);
      const std::uint64_t id = line[LineField::function_id];
      const Function function = id == 0 ? Function() : find(functions_, "function", id);
      if (!function.name.empty()) add_frame(function, module, line_number(line[LineField::line]));
    });
    if (location_frames_.size() == first) {
      const std::string name = fmt::format("{}{}{:#x}", base_name(module), module.empty() ? "" : " ",
                                           fields[LocationField::address]);
      location_frames_.push_back(profile_.symbols.add_frame({profile_.symbols.add_function({name, module})}));
    }
    std::reverse(location_frames_.begin() + first, location_frames_.end());
    const std::uint64_t id = fields[LocationField::id];
    if (id == 0 || std::exchange(locations_[id], location_ends_.size()) != 0) fail_repeated("location", id);
    location_ends_.push_back(static_cast<std::uint32_t>(location_frames_.size()));
  }

  /// As in pprof, a function is its name: it may have several ids, files and mappings.
  void add_frame(const Function& function, std::string_view module, std::uint32_t line) {
    profile::Symbols& symbols = profile_.symbols;
    const auto [named, added] = functions_by_name_.try_emplace(function.name);
    if (added)
      named->second = symbols.add_function(
          {demangled(function.name), module, function.file, function.line, kind_by_name(function.name)});
    location_frames_.push_back(symbols.add_frame({named->second, symbols.add_line(function.file, line)}));
  }

  void find_dropped_functions() {
    const std::string drop(text(header_[ProfileField::drop_frames]));
    const std::string keep(text(header_[ProfileField::keep_frames]));
    if (drop.empty()) return;
    try {
      const Pattern dropping(drop, "drop_frames");
      const Pattern keeping(keep, "keep_frames");
      for (const profile::Function& function : profile_.symbols.functions()) {
        const std::string_view name = without_parameters(function.name);
        dropped_.push_back(dropping.matches_whole(name) && !keeping.matches_whole(name));
      }
    } catch (const UsageError& error) {
      diagnostics_.warn(0, fmt::format("no frames were dropped: {}", error.what()));
    }
  }

  void read_sample(std::string_view bytes, StackWriter& stacks) {
    read_numbers(bytes, SampleField::value, numbers_);
    if (numbers_.size() != profile_.metrics.size()) {
      fail(fmt::format("a sample has {} for {}", count_of(numbers_.size(), "value"),
                       count_of(profile_.metrics.size(), "sample type")));
    }
    values_.clear();
    for (const std::uint64_t value : numbers_)
      values_.push_back(static_cast<double>(static_cast<std::int64_t>(value)) * factors_[values_.size()]);
    read_numbers(bytes, SampleField::location_id, numbers_);
    move_to(numbers_, stacks);
    stacks.add(values_);
  }

  /// pprof's -diff_base labels the samples that it subtracts.
  bool is_of_base(std::string_view sample) const {
    if (!has_base_) return false;
    bool of_base = false;
    for_each(sample, SampleField::label, [&](std::string_view bytes) {
      const Numbers<LabelField> label(bytes);
      of_base |= text(label[LabelField::key]) == kBaseLabel && text(label[LabelField::text]) == "true";
    });
    return of_base;
  }

  /// Neighbouring samples share their outer frames, so the walk starts where this one leaves the last.
  void move_to(const std::vector<std::uint64_t>& stack, StackWriter& stacks) {
    auto id = stack.rbegin();
    std::size_t shared = 1;
    for (; shared < path_.size() && id != stack.rend() && path_[shared].location == *id; ++id) ++shared;
    path_.resize(shared);
    Step step = path_.back();
    stacks.return_to(step.depth);
    for (; id != stack.rend(); ++id) {
      const std::uint32_t location = locations_[*id];
      if (location == 0) fail_missing("location", *id);
      for (std::uint32_t frame = location_ends_[location - 1]; frame < location_ends_[location]; ++frame)
        call(step, location_frames_[frame], stacks);
      path_.emplace_back(*id, stacks.depth(), step.past_kept_frame, step.cut);
    }
  }

  struct Step {
    std::uint64_t location = 0;
    std::size_t depth = 0;
    bool past_kept_frame = false;
    bool cut = false;
  };

  /// A dropped frame ends the stack, unless there has been no other kind of frame yet.
  void call(Step& step, FrameId frame, StackWriter& stacks) {
    const bool dropped = !dropped_.empty() && dropped_[profile_.symbols[frame].function];
    step.cut |= dropped && step.past_kept_frame;
    step.past_kept_frame |= !dropped;
    if (!step.cut) stacks.call(frame);
    if (stacks.depth() > limits::kDepth) diagnostics_.fail(0, deep_stack_refusal());
    // Inlining multiplies: a few bytes of sample can stand for any number of frames.
    if (++frames_walked_ > kFreeFrames + kFramesPerByte * passes_.size()) {
      fail(fmt::format("its stacks are over the limit of {} frames for each byte of the file",
                       kFramesPerByte));
    }
  }

  std::string_view text(std::uint64_t index) const {
    if (index >= strings_.size()) fail_missing("string", index);
    return strings_[index];
  }
  template <class Entry>
  void define(Table<Entry>& table, std::string_view what, std::uint64_t id, const Entry& entry) const {
    if (id == 0 || !table.try_emplace(id, entry).second) fail_repeated(what, id);
  }
  template <class Entry>
  const Entry& find(const Table<Entry>& table, std::string_view what, std::uint64_t id) const {
    const auto entry = table.find(id);
    if (entry == table.end()) fail_missing(what, id);
    return entry->second;
  }
  [[noreturn]] void fail_repeated(std::string_view what, std::uint64_t id) const {
    fail(fmt::format("{} id {} is 0 or repeated; if profiles were joined into one file, give them apart",
                     what, id));
  }
  [[noreturn]] void fail_missing(std::string_view what, std::uint64_t id) const {
    fail(fmt::format("{} {} is missing, so it may be truncated", what, id));
  }
  [[noreturn]] void fail(const std::string& cause) const {
    diagnostics_.fail(0, "cannot read this pprof profile: " + cause);
  }

  static constexpr std::string_view kBaseLabel = "pprof::base";
  static constexpr std::size_t kFreeFrames = 1 << 20;
  static constexpr std::size_t kFramesPerByte = 16;

  Passes passes_;
  std::string_view message_;  ///< Without the samples.
  Numbers<ProfileField> header_;
  Diagnostics& diagnostics_;
  profile::Profile& profile_;
  std::vector<std::string_view> strings_;
  bool has_base_ = false;
  std::vector<double> factors_;  ///< For each metric, from the file's unit to ours.
  Table<std::string_view> mappings_;
  Table<Function> functions_;
  absl::flat_hash_map<std::string_view, FunctionId> functions_by_name_;
  /// Location n, from 1, has the frames from end n - 1 up to end n, outermost first: several where calls were
  /// inlined.
  IdTable locations_;
  std::vector<std::uint32_t> location_ends_{0};
  std::vector<FrameId> location_frames_;
  std::vector<bool> dropped_;  ///< For each function, or empty.
  std::vector<std::uint64_t> numbers_;
  std::vector<double> values_;
  std::vector<Step> path_{Step()};
  std::size_t frames_walked_ = 0;
};

/// Whether the bytes are a message of small fields, the first of them numbered as pprof's are.
bool is_record(std::string_view bytes) {
  try {
    protozero::pbf_reader field(bytes.data(), bytes.size());
    if (!field.next() || field.tag() > 2) return false;
    do {
      field.skip();
    } while (field.next());
    return true;
  } catch (const protozero::exception&) {
    return false;
  }
}

}  // namespace

bool sniff(std::string_view head) {
  std::size_t evidence = 0;
  bool seen_string = false;
  try {
    for (protozero::pbf_reader field(head.data(), head.size()); field.next();) {
      const auto tag = static_cast<ProfileField>(field.tag());
      if (tag > ProfileField::string_table) {
        field.skip();
      } else if (!holds_bytes(field)) {
        return false;
      } else if (const std::string_view bytes = take_bytes(field); tag != ProfileField::string_table) {
        if (!bytes.empty() && !is_record(bytes)) return false;
        evidence += bytes.empty() ? 0 : 1;
      } else if (!std::exchange(seen_string, true)) {
        if (!bytes.empty()) return false;
        ++evidence;
      }
    }
  } catch (const protozero::end_of_buffer_exception&) {
    return evidence > 0;  // The head may end anywhere.
  } catch (const protozero::exception&) {
    return false;
  }
  return evidence > 0;
}

void read(Reading& reading) {
  try {
    Reader(reading).read(reading.options.needs.only_table);
  } catch (const protozero::end_of_buffer_exception&) {
    reading.diagnostics.fail(0, kTruncated);
  } catch (const protozero::exception& error) {
    reading.diagnostics.fail(0, fmt::format("the pprof profile is damaged: {}", error.what()));
  }
}

}  // namespace spent::formats::pprof
