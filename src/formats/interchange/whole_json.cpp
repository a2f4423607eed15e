#include "formats/interchange/whole_json.h"

#include "base/scan.h"

namespace spent::formats {

void read_whole_json(Reading& reading, JsonVisitor& visitor) {
  const JsonEnd end = read_json(reading.input, visitor);
  if (end.status == JsonEnd::Status::complete) return;
  const char* cause =
      end.status == JsonEnd::Status::truncated ? "the JSON is truncated: " : "the JSON is not valid: ";
  reading.diagnostics.fail(end.line, cause + end.problem);
}

bool has_json_key(std::string_view head, std::string_view key) {
  if (!trim_left(head).starts_with('{')) return false;
  const std::string quoted = '"' + std::string(key) + '"';
  for (std::size_t at = head.find(quoted); at != std::string_view::npos; at = head.find(quoted, at + 1)) {
    if (trim_left(head.substr(at + quoted.size())).starts_with(':')) return true;
  }
  return false;
}

}  // namespace spent::formats
