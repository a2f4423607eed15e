#pragma once

#include <cmath>
#include <cstdint>
#include <optional>

#include "base/json_reader.h"
#include "formats/format.h"

namespace spent::formats {

/// For formats of which a part is of no use: throws Error unless the JSON is complete and valid.
void read_whole_json(Reading& reading, JsonVisitor& visitor);

/// For a visitor's begin_object(): throws Error at a second document, whose numbers would be taken for
/// indexes into the first.
class OneDocument {
 public:
  void check(const JsonPath& path, const Diagnostics& diagnostics);

 private:
  bool begun_ = false;
};

/// A JSON number as an index, an id or a line; nothing if it cannot be one.
inline std::optional<std::uint32_t> as_index(double number) {
  if (!(number >= 0 && number < UINT32_MAX) || number != std::floor(number)) return std::nullopt;
  return static_cast<std::uint32_t>(number);
}

}  // namespace spent::formats
