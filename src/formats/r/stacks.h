#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.h"
#include "base/shared_pool.h"
#include "base/string_pool.h"
#include "profile/profile.h"

namespace spent::formats::r {

/// Whether the text is one or more whole frames, and not the end of a name that began on the line before.
bool is_whole_stack(std::string_view text);

/// Turns stacks into nodes. A stack is written innermost frame first, `"<GC>" 2#7 "spread" 1#24 "FUN"`, and
/// is given without the blanks around it. Each is parsed only the first time that its bytes are seen.
class Stacks {
 public:
  enum class Status : std::uint8_t {
    whole,
    open_name,  ///< It ends inside a name.
    spliced,    ///< It breaks off inside a name, where another writer's record starts.
    malformed,
  };
  struct Parsed {
    Status status = Status::whole;
    profile::NodeId node;
  };

  Stacks(profile::Profile& profile, Diagnostics& diagnostics)
      : profile_(profile), diagnostics_(diagnostics) {}

  /// Looking a stack up here is the first half of reading it. Unlike the rest, it may run on any thread.
  const SharedPool& seen() const { return stacks_seen_; }
  Parsed parse(const SharedPool::Lookup& stack, std::uint64_t line);
  void declare_file(std::uint32_t number, std::string_view path);
  /// File numbers start again in each run.
  void start_run();

 private:
  /// The frames of a stack from one of them outwards.
  struct Tail {
    std::size_t bytes;
    profile::NodeId node;
  };
  struct Token {
    std::string_view text;
    std::size_t tail_bytes;
  };

  Parsed parse_new(std::string_view stack, std::uint64_t line);
  bool is_spliced(std::string_view token) const;
  profile::FrameId frame_for(std::string_view token, std::uint64_t line);
  profile::FunctionId anonymous_function(profile::NodeId parent, const profile::Frame& frame);
  profile::NodeId child(profile::NodeId parent, profile::FrameId frame);
  /// For when file numbers change their meaning.
  void forget_nodes();

  SharedPool stacks_seen_;
  profile::Profile& profile_;
  Diagnostics& diagnostics_;
  absl::flat_hash_map<std::uint32_t, profile::FileId> files_;  ///< Invalid: used but never declared.
  absl::flat_hash_set<std::string_view, TextHash> names_;
  StringPool tokens_seen_;
  std::vector<profile::FrameId> frames_;  ///< For each token seen.
  std::vector<profile::NodeId> nodes_;    ///< For each stack seen; invalid unless it is whole.

  /// The stack that was parsed last, whose outer frames the next one mostly shares.
  std::string previous_;
  std::vector<Tail> previous_tails_{{0, profile::kRoot}};  ///< Shortest first.
  std::vector<Token> tokens_;                              ///< Of the stack being parsed, innermost first.

  /// For each node, how many of Shiny's "off" markers are open below it.
  std::vector<std::uint32_t> hiding_{0};
};

}  // namespace spent::formats::r
