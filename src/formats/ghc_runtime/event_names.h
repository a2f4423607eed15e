#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>
#include <string_view>

#include "formats/ghc_runtime/event_stream.h"
#include "profile/profile.h"

namespace spent::formats::eventlog {

/// Turns the ids in samples into frames. Definitions may follow their uses, so all are given first.
/// A stack is its 32-bit cost-centre ids as in the file: innermost first, and without MAIN.
class Names {
 public:
  explicit Names(profile::Profile& profile) : profile_(profile) {}

  void define_centre(Fields& fields);
  void define_info_table(Fields& fields);

  profile::NodeId time_stack(std::string_view stack);
  /// "inner/outer/Main.CAF", at the source of the innermost centre.
  profile::NodeId stack_band(std::string_view stack);
  /// The name itself, unless it is the address of a known info table.
  profile::NodeId named_band(std::string_view name);

  std::size_t undefined_centres() const { return undefined_centres_; }

 private:
  profile::FrameId centre(std::uint32_t id);
  profile::NodeId band(std::string_view name, profile::RangeId range = {});

  profile::Profile& profile_;
  absl::flat_hash_map<std::uint32_t, profile::FrameId> centres_;
  /// Left unparsed, since few of them ever name a band.
  absl::flat_hash_map<std::uint64_t, std::string> info_tables_;
  absl::flat_hash_map<profile::FunctionId, profile::NodeId> bands_;
  profile::NodeId main_;
  std::size_t undefined_centres_ = 0;
};

}  // namespace spent::formats::eventlog
