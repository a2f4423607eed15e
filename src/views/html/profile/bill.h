#pragma once

#include "views/pricing/statement.h"

namespace spent::views::html {

struct BillInput {
  pricing::Terms terms;
  std::size_t jobs_document = 0;  ///< The dashboard that lists the jobs.
};

/// What viewer/src/pricing/bill.tsx shows; null for a run that has no prices.
Value bill_value(const profile::Profile& run, const BillInput& input);

}  // namespace spent::views::html
