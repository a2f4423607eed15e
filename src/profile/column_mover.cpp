#include "profile/column_mover.h"

#include "base/threads.h"

namespace spent::profile {

void ColumnMover::add_values(const SampleValues& values, double offset, SampleValues& into) {
  if (!kept_) return into.append(values, offset);
  if (values.constant()) return into.append(values, *kept_, offset);
  const std::size_t before = pieces_.size();
  pieces_.resize(before + (count_ + kPiece - 1) / kPiece, {&into});
  add_tasks([this, &values, offset, before](std::size_t first, std::size_t end) {
    pieces_[before + first / kPiece].values.append(values, std::span(*kept_).subspan(first, end - first),
                                                   offset);
  });
}

void ColumnMover::add_tasks(const std::function<void(std::size_t, std::size_t)>& move) {
  work_ += count_;
  for (std::size_t first = 0; first < count_; first += kPiece)
    tasks_.emplace_back([move, first, end = std::min(count_, first + kPiece)] { move(first, end); });
}

void ColumnMover::run(unsigned threads) {
  side_by_side(threads_worth(work_, threads), tasks_);
  for (const Piece& piece : pieces_) piece.into->append(piece.values, 0);
}

}  // namespace spent::profile
