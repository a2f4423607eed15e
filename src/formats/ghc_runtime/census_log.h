#pragma once

#include <protozero/buffer_string.hpp>
#include <protozero/varint.hpp>

#include <cstdint>
#include <string>
#include <vector>

#include "profile/profile.h"

namespace spent::formats {

/// Collects heap censuses while a file is read. Readings are packed until their number is known, since
/// growing the model's columns step by step would take more memory than the file has bytes.
class CensusLog {
 public:
  /// A census that is still open is dropped.
  void begin(double microseconds);
  /// The reader numbers its bands from 0.
  void add(std::uint32_t band, std::uint64_t bytes) {
    protozero::add_varint_to_buffer(&packed_, band);
    protozero::add_varint_to_buffer(&packed_, bytes);
    ++open_.readings;
  }
  /// A census without readings only marks the run's start or end, and is not kept.
  void end();

  bool is_open() const { return is_open_; }
  bool empty() const { return whole_.empty(); }

  /// Gives the profile the whole censuses, in time order, and the metric "heap_peak", whose index it
  /// returns. Readings of one node within a census are added.
  std::size_t add_to(profile::Profile& profile, const std::vector<profile::NodeId>& node_of_band);

 private:
  struct Census {
    double time = 0;
    std::size_t offset = 0;
    std::size_t readings = 0;
  };

  std::string packed_;
  std::vector<Census> whole_;
  Census open_;
  bool is_open_ = false;
};

}  // namespace spent::formats
