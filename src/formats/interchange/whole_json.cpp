#include "formats/interchange/whole_json.h"

namespace spent::formats {

void read_whole_json(Reading& reading, JsonVisitor& visitor) {
  const JsonEnd end = read_json(reading.input, visitor);
  if (end.status == JsonEnd::Status::complete) return;
  const char* cause =
      end.status == JsonEnd::Status::truncated ? "the JSON is truncated: " : "the JSON is not valid: ";
  reading.diagnostics.fail(end.line, cause + end.problem);
}

}  // namespace spent::formats
