#pragma once

#include <protozero/types.hpp>

/// The field numbers of pprof's profile.proto that are read or written. Text is an index into the
/// profile's string table.
namespace spent::formats::pprof {

using Tag = protozero::pbf_tag_type;

enum class ProfileField : Tag {
  sample_type = 1,
  sample = 2,
  mapping = 3,
  location = 4,
  function = 5,
  string_table = 6,
  drop_frames = 7,
  keep_frames = 8,
  time_nanos = 9,
  duration_nanos = 10,
  period_type = 11,
  period = 12,
  comment = 13,
  default_sample_type = 14,
};
enum class ValueTypeField : Tag { type = 1, unit = 2 };
enum class SampleField : Tag { location_id = 1, value = 2, label = 3 };
enum class LabelField : Tag { key = 1, text = 2 };
enum class MappingField : Tag {
  id = 1,
  filename = 5,
  has_functions = 7,
  has_filenames = 8,
  has_line_numbers = 9
};
enum class LocationField : Tag { id = 1, mapping_id = 2, address = 3, line = 4 };
enum class LineField : Tag { function_id = 1, line = 2 };
enum class FunctionField : Tag { id = 1, name = 2, system_name = 3, filename = 4, start_line = 5 };

}  // namespace spent::formats::pprof
