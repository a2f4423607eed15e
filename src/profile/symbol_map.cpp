#include "profile/symbol_map.h"

namespace spent::profile {

FileId SymbolMap::operator()(FileId file) {
  if (!file.valid()) return file;
  return files_[file].valid() ? files_[file] : files_[file] = to_.add_file(from_[file]);
}

FunctionId SymbolMap::operator()(FunctionId function) {
  if (!function.valid()) return function;
  if (functions_[function].valid()) return functions_[function];
  Function copy = from_[function];
  copy.file = (*this)(copy.file);
  return functions_[function] = to_.add_function(copy, from_.distinction(function));
}

RangeId SymbolMap::operator()(RangeId range) {
  if (!range.valid()) return range;
  Range copy = from_[range];
  copy.file = (*this)(copy.file);
  return to_.add_range(copy);
}

FrameId SymbolMap::add(FrameId frame) {
  const Frame& original = from_[frame];
  return frames_[frame] =
             to_.add_frame({(*this)(original.function), (*this)(original.range), original.internal});
}

}  // namespace spent::profile
