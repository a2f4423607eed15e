#include "formats/recording/recording.h"

namespace spent::formats {

std::optional<Contents> load_recording(const std::filesystem::path& /*folder*/,
                                       const ReadOptions& /*options*/) {
  return std::nullopt;
}

}  // namespace spent::formats
