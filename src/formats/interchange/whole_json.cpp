#include "formats/interchange/whole_json.h"

#include <utility>

namespace spent::formats {

void read_whole_json(Reading& reading, JsonVisitor& visitor) {
  const JsonEnd end = read_json(reading.input, visitor);
  if (end.status == JsonEnd::Status::complete) return;
  const char* cause =
      end.status == JsonEnd::Status::truncated ? "the JSON is truncated: " : "the JSON is not valid: ";
  reading.diagnostics.fail(end.line, cause + end.problem);
}

void OneDocument::check(const JsonPath& path, const Diagnostics& diagnostics) {
  if (path.depth() == 0 && std::exchange(begun_, true))
    diagnostics.fail(0, "several JSON documents were joined into this file; give each as a file of its own");
}

}  // namespace spent::formats
