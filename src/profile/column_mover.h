#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "profile/sample_values.h"

namespace spent::profile {

/// Appends some entries of a timeline's columns to other columns, on several threads. All columns must stay
/// until run() has been called.
class ColumnMover {
 public:
  /// `kept` rises; with nothing, all the entries are.
  ColumnMover(std::size_t entries, std::optional<std::vector<std::uint32_t>> kept)
      : count_(kept ? kept->size() : entries), kept_(std::move(kept)) {}

  /// Each with `offset` added.
  void add_values(const SampleValues& values, double offset, SampleValues& into);

  /// Each as its destination. An empty column has id 0 throughout.
  template <class Id>
  void add_ids(const std::vector<Id>& ids, const std::vector<Id>& destinations, std::vector<Id>& into) {
    into.resize(into.size() + count_);
    Id* const out = into.data() + into.size() - count_;
    if (ids.empty()) return void(std::fill_n(out, count_, destinations.front()));
    add_tasks([this, out, from = ids.data(), to = destinations.data()](std::size_t first, std::size_t end) {
      if (!kept_)
        return void(std::transform(from + first, from + end, out + first, [to](Id id) { return to[id]; }));
      std::transform(kept_->data() + first, kept_->data() + end, out + first,
                     [=](std::uint32_t entry) { return to[from[entry]]; });
    });
  }

  void run(unsigned threads);

 private:
  /// Whole blocks, so that the pieces of a column are joined without a copy.
  static constexpr std::size_t kPiece = 16 * SampleValues::kBlock;

  struct Piece {
    SampleValues* into;
    SampleValues values;
  };

  /// A task for each piece, which calls move(first, end).
  void add_tasks(const std::function<void(std::size_t, std::size_t)>& move);

  std::size_t count_;
  std::optional<std::vector<std::uint32_t>> kept_;
  std::size_t work_ = 0;
  std::vector<std::function<void()>> tasks_;
  std::vector<Piece> pieces_;
};

}  // namespace spent::profile
