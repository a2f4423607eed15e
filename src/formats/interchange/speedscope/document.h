#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "formats/format.h"
#include "profile/sample_values.h"
#include "profile/span_builder.h"

namespace spent::formats::speedscope {

struct SharedFrame {
  std::string name;
  std::string file;
  std::uint32_t line = 0;
};

/// One of the file's profiles, with samples or events. The shared frames may come after it, so its tree holds
/// their indexes.
struct Thread {
  std::string name;
  std::string unit;
  std::optional<double> start;
  profile::StackTree tree;
  std::vector<profile::NodeId> stacks;
  profile::SampleValues weights;
  profile::SpanBuilder events{tree};
};

/// A speedscope file as it is written.
struct Document {
  std::string exporter;
  std::vector<SharedFrame> frames;
  std::deque<Thread> threads;  ///< They must not move, since each builder points at its tree.
};

/// A run for each thing that the file measures, with a track for each of its profiles. It frees their
/// samples.
void add_runs(Document& document, Reading& reading);

}  // namespace spent::formats::speedscope
