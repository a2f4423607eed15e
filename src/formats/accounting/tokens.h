#pragma once

#include <string_view>

#include "base/scan.h"
#include "jobs/amount.h"

namespace spent::formats::accounting {

using jobs::Amount;
using jobs::parse_amount;
using jobs::take_amount;

}  // namespace spent::formats::accounting
