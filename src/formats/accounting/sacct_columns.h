#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace spent::formats::accounting {

/// The columns that are read. Several of sacct's may stand for one.
enum class Column : std::uint8_t {
  id,
  cluster,
  user,
  group,
  account,
  partition,
  name,
  state,
  exit_code,
  derived_exit_code,
  submit,
  start,
  end,
  elapsed,
  suspended,
  core_time,
  limit,
  limit_minutes,
  nodes,
  cpus,
  tasks,
  total_cpu,
  user_cpu,
  system_cpu,
  mean_cpu,
  req_mem,
  max_rss,
  mean_rss,
  alloc_tres,
  alloc_gres,
  req_cpus,
  req_tres,
  req_gres,
  usage_tres,
  max_usage_tres,
  node_list,
  submit_line,
  comment,
  admin_comment,
  qos,
  eligible,
  energy,
  count
};

/// What the values of a column look like, which shows where a row with too many delimiters divides.
enum class Shape : std::uint8_t {
  word,
  text,
  path,
  constraint,
  id,
  number,
  duration,
  instant,
  state,
  exit_code,
  tres
};

/// sacct escapes nothing, so these can hold its delimiter or a line end.
constexpr bool is_free_text(Shape shape) {
  return shape == Shape::text || shape == Shape::path || shape == Shape::constraint;
}
bool has_shape(std::string_view value, Shape shape);

struct Heading {
  std::string_view name;
  std::optional<Column> column;  ///< Nothing if it is not read.
  Shape shape = Shape::word;

  /// In any case, and also as people retype it: `Job ID`, `job_id`.
  bool matches(std::string_view written) const;
};
/// Of two for one column, the earlier is preferred.
std::span<const Heading> sacct_headings();

}  // namespace spent::formats::accounting
