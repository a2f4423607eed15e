#pragma once

#include <string_view>

#include "formats/accounting/record.h"
#include "formats/format.h"

/// The accounting log of Torque and PBS, bare or inside syslog.
namespace spent::formats::accounting {

/// The dialect of the first record that tells, or else Torque; nothing if `head` starts no such log.
std::optional<Dialect> sniff_pbs_log(std::string_view head);

/// `dialect` is taken for the records that do not tell theirs.
void read_pbs_log(Reading& reading, Dialect dialect);

}  // namespace spent::formats::accounting
