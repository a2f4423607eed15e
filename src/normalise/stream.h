#pragma once

#include <spent/diagnostics.h>

#include <string>
#include <vector>

#include "normalise/delivery.h"

namespace spent::normalise {

struct StreamOptions {
  Protocol protocol = Protocol::filter;
  formats::syslog::OutputFields fields;
  unsigned threads = 1;
};

/// Delivers each line of one input as it arrives, until the input ends or a signal stops it. Throws
/// Interrupted if that leaves part of a regular file unread.
std::vector<Warning> normalise_stream(const std::string& path, const StreamOptions& options,
                                      Delivery& delivery);

}  // namespace spent::normalise
