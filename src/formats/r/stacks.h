#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <string_view>
#include <vector>

#include "base/diagnostics.h"
#include "base/name_pool.h"
#include "base/prefetch.h"
#include "profile/profile.h"

namespace spent::formats::r {

/// A stack as written, innermost frame first: `"<GC>" 2#7 "spread" 1#24 "FUN"`. Its hash is taken
/// ahead, on whichever thread cut the line.
struct StackText {
  explicit StackText(std::string_view stack);

  std::string_view text;
  std::size_t hash;
};

/// Turns stacks into nodes. It parses a stack only the first time it sees it, and then only the inner
/// frames, until the rest is a stack that it knows.
class Stacks {
 public:
  enum class Status : std::uint8_t { whole, open_name, malformed };
  struct Parsed {
    Status status = Status::whole;
    profile::NodeId node;
  };

  Stacks(profile::Profile& profile, Diagnostics& diagnostics)
      : profile_(profile), diagnostics_(diagnostics) {}

  Parsed parse(const StackText& stack, std::uint64_t line);
  /// Says that parse() will soon be asked for this stack.
  void expect(const StackText& stack) const { prefetch(known_, stack.hash); }
  void declare_file(std::uint32_t number, std::string_view path);
  /// File numbers start again in each run.
  void start_run();

 private:
  static constexpr int kCacheBits = 11;

  struct Step {
    std::string_view token;
    std::optional<std::size_t> hash;  ///< Of the text from this frame to the end, if it was looked up.
  };

  Parsed parse_new(const StackText& stack, std::uint64_t line);
  profile::FrameId frame_for(std::string_view token, std::uint64_t line);
  profile::NodeId child(profile::NodeId parent, profile::FrameId frame);

  profile::Profile& profile_;
  Diagnostics& diagnostics_;
  absl::flat_hash_map<std::uint32_t, profile::FileId> files_;  ///< Invalid: used but never declared.
  NamePool tokens_seen_{kCacheBits};
  std::vector<profile::FrameId> frames_;  ///< For each token seen.

  /// By hash, since keeping and comparing the text would double the time. In a full table, the
  /// chance that any two stacks are confused is below one in ten million.
  absl::flat_hash_map<std::size_t, profile::NodeId, std::identity> known_;

  std::vector<Step> steps_;  ///< Of the stack being parsed, innermost first.

  /// For each node, how many of Shiny's "off" markers are open below it.
  std::vector<std::uint32_t> hiding_{0};
};

}  // namespace spent::formats::r
