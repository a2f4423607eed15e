#pragma once

#include <string_view>

#include "base/json_lines.h"
#include "base/limits.h"
#include "formats/syslog/config.h"
#include "formats/syslog/envelope.h"
#include "formats/syslog/torque.h"

namespace spent::formats::syslog {

/// A longer line is not read.
constexpr std::size_t kLongestLine = 16 * limits::kMiB;

/// Turns one log line into hnormalise's JSON. The result depends on that line alone: the object only keeps
/// its buffers from call to call, so each thread needs its own.
class Normaliser {
 public:
  explicit Normaliser(OutputFields fields = {}) : fields_(std::move(fields)) {}

  /// Adds one object to `out`; or, if the line cannot be read, nothing, and returns false.
  bool convert(std::string_view line, JsonLines& out);

 private:
  enum class Kind : std::uint8_t { torque, lmod, snoopy, shorewall };

  std::optional<Kind> recognise() const;
  bool write_parsed(Kind kind, JsonLines& out);
  void write_property(Property property, JsonLines& out) const;

  OutputFields fields_;
  Envelope envelope_;
  TorqueWriter torque_;
};

}  // namespace spent::formats::syslog
