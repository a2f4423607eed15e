#pragma once

#include <vector>

#include "profile/symbols.h"

namespace spent::profile {

/// Gives the ids in `to` of things in `from`, adding them as they are asked for.
class SymbolMap {
 public:
  SymbolMap(const Symbols& from, Symbols& to)
      : from_(from),
        to_(to),
        functions_(from.functions().size()),
        files_(from.files().size()),
        frames_(from.frames().size()) {}

  FileId operator()(FileId file);
  FunctionId operator()(FunctionId function);
  RangeId operator()(RangeId range);
  FrameId operator()(FrameId frame) { return frames_[frame].valid() ? frames_[frame] : add(frame); }

 private:
  FrameId add(FrameId frame);

  const Symbols& from_;
  Symbols& to_;
  std::vector<FunctionId> functions_;
  std::vector<FileId> files_;
  std::vector<FrameId> frames_;
};

}  // namespace spent::profile
