#include <absl/time/time.h>
#include <protozero/pbf_builder.hpp>

#include <algorithm>
#include <cmath>

#include "base/compression.h"
#include "formats/interchange/pprof/fields.h"
#include "formats/interchange/pprof/header.h"
#include "formats/interchange/pprof/pprof.h"
#include "formats/interchange/writing.h"

namespace spent::formats::pprof {
namespace {

using profile::NodeId;
using protozero::pbf_builder;

class Writer {
 public:
  explicit Writer(const profile::Profile& profile)
      : profile_(profile),
        names_(distinct_names(profile.symbols)),
        location_ids_(profile.symbols.frames().size()) {
    strings_.intern("");
  }

  std::string write(const profile::Metric& default_metric) {
    for (const profile::Metric& metric : profile_.metrics) {
      pbf_builder<ValueTypeField> type(message_, ProfileField::sample_type);
      type.add_int64(ValueTypeField::type, strings_.intern(metric.name));
      type.add_int64(ValueTypeField::unit, strings_.intern(scales_.emplace_back(metric).unit()));
    }
    for (std::size_t node = 0; node < profile_.tree.size(); ++node) write_sample(NodeId(node));
    write_header();
    message_.add_int64(ProfileField::default_sample_type, strings_.intern(default_metric.name));
    for (std::uint32_t index = 0; index < strings_.size(); ++index) {
      message_.add_string(ProfileField::string_table, strings_[index].data(), strings_[index].size());
    }
    return std::move(bytes_);
  }

 private:
  /// pprof compares or adds only profiles of one period type.
  void write_header() {
    const Value::Object& info = profile_.info;
    const std::string* type = member(info, "period_type").text();
    const std::string* unit = member(info, "period_unit").text();
    if (type != nullptr && unit != nullptr) {
      pbf_builder<ValueTypeField> period_type(message_, ProfileField::period_type);
      period_type.add_int64(ValueTypeField::type, strings_.intern(*type));
      period_type.add_int64(ValueTypeField::unit, strings_.intern(*unit));
    }
    const auto add = [&](ProfileField field, const double* number, double factor) {
      constexpr double kLargest = 9e18;
      if (number != nullptr && *number > 0 && *number * factor < kLargest)
        message_.add_int64(field, std::llround(*number * factor));
    };
    add(ProfileField::period, member(info, "period").number(), 1);
    add(ProfileField::duration_nanos, member(info, "duration_seconds").number(), 1e9);
    absl::Time time;
    if (const std::string* date = member(info, "date").text();
        date != nullptr && absl::ParseTime(kDateFormat, *date, &time, nullptr)) {
      message_.add_int64(ProfileField::time_nanos, absl::ToUnixNanos(time));
    }
  }

  void write_sample(NodeId leaf) {
    values_.clear();
    for (std::size_t metric = 0; metric < scales_.size(); ++metric)
      values_.push_back(scales_[metric](profile_.metrics[metric].self[leaf]));
    if (std::all_of(values_.begin(), values_.end(), [](std::int64_t value) { return value == 0; })) return;
    stack_.clear();
    for (NodeId node = leaf; node != profile::kRoot; node = profile_.tree.parent(node)) {
      const profile::FrameId frame = profile_.tree.frame(node);
      // Inside a function, the stand-in for none would take that function's self cost.
      if (profile_.symbols[frame].function.valid() || profile_.tree.parent(node) == profile::kRoot)
        stack_.push_back(location_id(frame));
    }
    pbf_builder<SampleField> sample(message_, ProfileField::sample);
    sample.add_packed_uint64(SampleField::location_id, stack_.begin(), stack_.end());
    sample.add_packed_int64(SampleField::value, values_.begin(), values_.end());
  }

  // Each of the next three writes its record when it is first asked for.

  std::uint64_t location_id(profile::FrameId frame_id) {
    std::uint64_t& id = location_ids_[frame_id];
    if (id != 0) return id;
    id = frame_id + 1;
    const profile::Frame& frame = profile_.symbols[frame_id];
    const profile::Function function =
        frame.function.valid() ? profile_.symbols[frame.function] : profile::Function();
    const profile::Range range =
        frame.range.valid() ? profile_.symbols[frame.range] : profile::Range{function.file};
    const std::uint64_t mapping = mapping_id(function.module);
    const std::uint64_t function_in_file = function_id(frame.function, range.file);

    pbf_builder<LocationField> location(message_, ProfileField::location);
    location.add_uint64(LocationField::id, id);
    location.add_uint64(LocationField::mapping_id, mapping);
    pbf_builder<LineField> line(location, LocationField::line);
    line.add_uint64(LineField::function_id, function_in_file);
    line.add_int64(LineField::line, range.line);
    return id;
  }

  /// A line's file is that of its function in pprof, so a function is written once for each of its files.
  std::uint64_t function_id(profile::FunctionId id, profile::FileId file) {
    const auto [entry, added] = function_ids_.try_emplace({id, file}, function_ids_.size() + 1);
    if (!added) return entry->second;
    pbf_builder<FunctionField> function(message_, ProfileField::function);
    function.add_uint64(FunctionField::id, entry->second);
    function.add_int64(FunctionField::name, strings_.intern(id.valid() ? names_[id] : kNoFunction));
    function.add_int64(FunctionField::filename, strings_.intern(profile_.symbols[file]));
    if (id.valid() && profile_.symbols[id].file == file)
      function.add_int64(FunctionField::start_line, profile_.symbols[id].line);
    return entry->second;
  }

  std::uint64_t mapping_id(std::string_view module) {
    if (module.empty()) return 0;
    const auto [entry, added] = mapping_ids_.try_emplace(module, mapping_ids_.size() + 1);
    if (!added) return entry->second;
    pbf_builder<MappingField> mapping(message_, ProfileField::mapping);
    mapping.add_uint64(MappingField::id, entry->second);
    mapping.add_int64(MappingField::filename, strings_.intern(module));
    // Or pprof would look for a binary of that name to take symbols from.
    for (const auto flag :
         {MappingField::has_functions, MappingField::has_filenames, MappingField::has_line_numbers}) {
      mapping.add_bool(flag, true);
    }
    return entry->second;
  }

  const profile::Profile& profile_;
  const std::vector<std::string> names_;
  std::vector<WholeNumbers> scales_;  ///< For each metric.
  std::string bytes_;
  pbf_builder<ProfileField> message_{bytes_};
  StringPool strings_;
  std::vector<std::uint64_t> location_ids_;  ///< For each frame; 0 until it is written.
  absl::flat_hash_map<std::pair<profile::FunctionId, profile::FileId>, std::uint64_t> function_ids_;
  absl::flat_hash_map<std::string_view, std::uint64_t> mapping_ids_;
  std::vector<std::uint64_t> stack_;
  std::vector<std::int64_t> values_;
};

}  // namespace

bool resembles_export(std::string_view head) {
  // The header names the compressor's system and the file's time, so Go's profiler and gzip write others.
  constexpr std::size_t kGzipHeaderBytes = 10;
  if (!head.starts_with(gzip("").substr(0, kGzipHeaderBytes))) return false;
  try {
    return sniff(Input::from_bytes(head, "").peek(head.size()));
  } catch (const Error&) {
    return false;
  }
}

void write(Exporting& exporting) {
  warn_if_sums_mislead(exporting, exporting.metric);
  exporting.out.write(gzip(Writer(exporting.profile).write(exporting.metric)));
}

}  // namespace spent::formats::pprof
