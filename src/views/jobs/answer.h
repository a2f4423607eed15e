#pragma once

#include <spent/diagnostics.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "jobs/groups.h"
#include "views/jobs/screens.h"

namespace spent::views::accounting {

enum class View : std::uint8_t { summary, own_summary, groups, list, cards, advice, comparison };

/// An answer about jobs, in any format.
struct Answer {
  const Screen& screen;
  const jobs::Selection& selection;
  const std::vector<Warning>& warnings;
  TableFormat format = TableFormat::table;
  std::vector<jobs::GroupKey> keys;  ///< For View::groups.
  std::string sort;                  ///< A column's heading or key.
  std::optional<std::size_t> rows;

  bool lists_unfinished = false;            ///< For View::list. They are never in the totals.
  DiffOf diff_of;                           ///< For View::advice.
  const jobs::Selection* before = nullptr;  ///< For View::comparison, with the two periods.
  jobs::Span period, period_before;

  void write(View view) const;
  /// As the summary of any input: like View::summary, but as JSON in the shape that all models share.
  void write_as_summary() const;

 private:
  void write_groups(std::vector<jobs::GroupKey> by, bool is_own = false) const;
  void write_list(bool as_cards) const;
  void write_cards() const;
  void write_advice() const;
  void write_comparison() const;
  void write_rows_of(const jobs::Group& whole, const Value::Object& members, std::string_view key,
                     const Table& table, std::size_t all_rows) const;
};

}  // namespace spent::views::accounting
