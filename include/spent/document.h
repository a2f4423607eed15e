#pragma once

#include <spent/diagnostics.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace spent {

struct ReadOptions {
  std::string format;     ///< Empty: found from the content.
  bool strict = false;    ///< A damaged record is an Error instead of a warning.
  unsigned threads = 0;   ///< 0: the cores that the process may use.
  std::string time_zone;  ///< Of times that are written without one; empty: the machine's.
};

/// A profile, accounting log or array program that has been read. Copies share it and it never changes,
/// so threads may use it at once. <spent/profile.h>, <spent/jobs.h> and <spent/program.h> look inside.
class Document {
 public:
  enum class Kind { profile, jobs, program };

  /// A file, a folder, or "-" for standard input; compressed or not. Both throw Error.
  static Document read_file(const std::string& path, const ReadOptions& options = {});
  static Document read_bytes(std::string_view bytes, const std::string& name,
                             const ReadOptions& options = {});

  Kind kind() const;
  const std::string& format() const;
  const std::vector<Warning>& warnings() const;

 private:
  friend struct Access;
  struct State;
  explicit Document(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

}  // namespace spent
