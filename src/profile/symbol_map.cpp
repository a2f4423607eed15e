#include "profile/symbol_map.h"

namespace spent::profile {

FileId SymbolMap::operator()(FileId file) { return file.valid() ? to_.add_file(from_[file]) : file; }

FunctionId SymbolMap::operator()(FunctionId function) {
  if (!function.valid()) return function;
  Function copy = from_[function];
  copy.file = (*this)(copy.file);
  return to_.add_function(copy, from_.distinction(function));
}

RangeId SymbolMap::operator()(RangeId range) {
  if (!range.valid()) return range;
  Range copy = from_[range];
  copy.file = (*this)(copy.file);
  return to_.add_range(copy);
}

FrameId SymbolMap::operator()(FrameId frame) {
  if (!frames_[frame].valid()) {
    const Frame& original = from_[frame];
    frames_[frame] = to_.add_frame({(*this)(original.function), (*this)(original.range), original.internal});
  }
  return frames_[frame];
}

}  // namespace spent::profile
