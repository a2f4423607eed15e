#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "formats/format.h"

namespace spent::formats::pprof {

constexpr std::string_view kTruncated =
    "the pprof profile is truncated, and its names may have been in the lost part";

/// Samples are most of a file, and come before the tables that name their frames. So it is read twice.
class Passes {
 public:
  /// Makes the first pass. Throws protozero::exception on bad bytes.
  explicit Passes(Reading& reading);

  /// A message of all the fields but the samples.
  std::string_view tables() const { return tables_; }
  /// Of the whole file, uncompressed.
  std::size_t size() const { return size_; }
  /// Makes the second pass. The calls come in order, though not all on one thread.
  void for_each_sample(const std::function<void(std::string_view)>& visit);

 private:
  void keep_tables(std::string_view fields);
  /// Returns a hash of the bytes.
  std::size_t pass(const std::function<void(std::string_view)>& visit_fields);

  Reading& reading_;
  std::string tables_;
  std::size_t size_ = 0;
  std::size_t hash_ = 0;
};

}  // namespace spent::formats::pprof
