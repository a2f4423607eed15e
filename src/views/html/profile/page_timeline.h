#pragma once

#include <optional>
#include <vector>

#include "profile/thinning.h"

namespace spent::views::html {

/// As much of a run's timeline as a page of under 10 MB has room for.
class PageTimeline {
 public:
  explicit PageTimeline(const profile::Profile& run);

  bool is_thinned() const { return thinned_.has_value(); }
  const profile::Timeline& entries() const { return thinned_ ? thinned_->timeline : run_.timeline; }
  const profile::SampleValues& per_sample(std::size_t metric) const {
    return thinned_ ? thinned_->per_sample[metric] : run_.metrics[metric].per_sample;
  }
  std::vector<profile::Counter> counters() const;
  /// All of them, or an even choice.
  std::vector<profile::Marker> markers() const;

 private:
  const profile::Profile& run_;
  std::optional<profile::Thinned> thinned_;
};

}  // namespace spent::views::html
