#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/syslog/normaliser.h"

namespace spent::normalise {

enum class Protocol : std::uint8_t { filter, mmexternal, omprog };

/// What became of a line. The last two are omprog's marks, which are no messages.
enum class Outcome : std::uint8_t { converted, failed, begin_transaction, commit_transaction };

/// Some lines of the input, converted and not yet written.
class Batch {
 public:
  Batch(Protocol protocol, const formats::syslog::OutputFields& fields)
      : protocol_(protocol), normaliser_(fields) {}

  void clear();
  /// `line` has no LF.
  void add(std::string_view line);
  /// Adds a line that is not to be read, or the last piece of one.
  void refuse(std::string_view line);
  /// Adds a piece of a line that is too long to be held whole.
  void pass_on(std::string_view piece) { failed_.append(piece); }

  /// Under mmexternal, the replies.
  std::string_view json() const { return json_.bytes(); }
  std::string_view failed() const { return failed_; }
  const std::vector<Outcome>& outcomes() const { return outcomes_; }

 private:
  Protocol protocol_;
  formats::syslog::Normaliser normaliser_;
  JsonLines json_;
  std::string failed_;
  std::vector<Outcome> outcomes_;
};

}  // namespace spent::normalise
