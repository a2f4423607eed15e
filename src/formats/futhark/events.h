#pragma once

#include <optional>
#include <string>

#include "base/json_reader.h"
#include "profile/profile.h"

namespace spent::formats::futhark {

/// An event without its duration: all that its thousands of repeats have in common.
struct EventKind {
  std::string name;
  std::string provenance;
  std::string description;  ///< Before 0.25.32, in place of provenance and details.
  std::string details;      ///< "grid", "block" and "shared memory", as lines of "key=number".

  void clear();
  bool operator==(const EventKind&) const = default;
  template <class Hash>
  friend Hash AbslHashValue(Hash hash, const EventKind& kind) {
    for (const std::string* field : {&kind.name, &kind.provenance, &kind.description, &kind.details}) {
      if (!field->empty()) hash = Hash::combine_contiguous(std::move(hash), field->data(), field->size());
    }
    return hash;
  }
};

/// Collects one event from the values inside its JSON object.
class EventFields {
 public:
  /// `level` is where the event's own keys stand in the path.
  void text(const JsonPath& path, std::size_t level, std::string_view text);
  void number(const JsonPath& path, std::size_t level, double number);
  void clear();
  bool complete() const { return duration >= 0 && !kind.name.empty(); }

  EventKind kind;
  std::optional<double> duration;
};

/// Adds events to one run.
class EventRecorder {
 public:
  explicit EventRecorder(profile::Profile& profile);

  void add(const EventKind& kind, double duration);
  void finish();

 private:
  /// Multicore code times each parallel operation three times over, in layers.
  enum class Layer : std::uint8_t { none, task, loop, chunk };
  struct Entry {
    profile::NodeId node;
    Layer layer;
    double detail_index;
  };

  static Layer layer_of(std::string_view name);
  /// Made when the kind first occurs.
  const Entry& entry_for(const EventKind& kind);

  profile::Profile& profile_;
  absl::flat_hash_map<EventKind, Entry> entries_;
  bool multicore_ = false;
};

}  // namespace spent::formats::futhark
