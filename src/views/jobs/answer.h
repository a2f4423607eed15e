#pragma once

#include <spent/diagnostics.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "jobs/groups.h"
#include "views/jobs/fields.h"

namespace spent::views::accounting {

enum class View : std::uint8_t { summary, groups, list, cards, advice };

/// An answer about jobs, in any format.
struct Answer {
  const Screen& screen;
  const jobs::Selection& selection;
  const std::vector<Warning>& warnings;
  TableFormat format = TableFormat::table;
  Site site;
  std::vector<jobs::GroupKey> keys;  ///< For View::groups.
  std::string sort;                  ///< A column's heading or key.
  std::optional<std::size_t> rows;
  std::size_t threads = 0;

  void write(View view) const;
  /// As the summary of any input: like View::summary, but as JSON in the shape that all models share.
  void write_as_summary() const;

 private:
  void write_groups(std::vector<jobs::GroupKey> by) const;
  void write_list(bool with_spread) const;
  void write_cards() const;
  void write_advice() const;
  void write_rows_of(const jobs::Group& whole, const Value::Object& members, std::string_view key,
                     const Table& table, std::size_t all_rows) const;
};

}  // namespace spent::views::accounting
