#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "jobs/step.h"

namespace spent::jobs {

/// The steps of all runs, each linked to the one before it. They are packed, to a third of the size of a
/// Step, since there are more of them than of jobs.
class StepStore {
 public:
  using Place = OptionalNumber<std::uint32_t>;

  /// Throws std::bad_alloc beyond 16 GiB.
  std::uint32_t add(const Step& step, Place previous);
  Step operator[](std::uint32_t place) const;
  Place previous(std::uint32_t place) const { return *word_at(place); }

 private:
  static constexpr std::uint32_t kBlockWords = 1 << 14;

  std::uint32_t* word_at(std::uint32_t place) const {
    return blocks_[place / kBlockWords].get() + place % kBlockWords;
  }

  std::vector<std::unique_ptr<std::uint32_t[]>> blocks_;
  std::uint64_t next_ = 0;
};

}  // namespace spent::jobs
