#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "record/process.h"

namespace spent::record {

/// A program that spent runs beside the command, away from its streams and from signals to its group.
/// SIGINT asks it to finish, and it gets one if spent dies. It does not hear SIGTERM unless it asks to,
/// since a scheduler sends that to every process at the time limit.
class Helper {
 public:
  struct Streams {
    std::filesystem::path output;
    std::filesystem::path errors;
    std::vector<int> inherited;
  };

  Helper(const Words& command, const Streams& streams);
  Helper(const Helper&) = delete;
  Helper& operator=(const Helper&) = delete;
  ~Helper();

  pid_t id() const { return id_; }
  bool has_ended();
  bool succeeded() const { return ending_ && ending_->exit_status == 0; }
  void interrupt();
  /// Kills it if it takes longer.
  void wait(double seconds);

 private:
  pid_t id_;
  bool interrupted_ = false;
  std::optional<Ending> ending_;
};

/// The first lines that a helper left in the file, as one line for a message.
std::string complaint_in(const std::filesystem::path& log);

}  // namespace spent::record
