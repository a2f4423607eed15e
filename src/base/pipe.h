#pragma once

#include <optional>

namespace spent {

/// A pipe whose ends no program inherits unless it is told to.
class Pipe {
 public:
  Pipe();
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe();

  int reader() const { return reader_; }
  int writer() const { return writer_; }
  void close_reader();
  void close_writer();

  bool send(char byte) const;
  /// Waits for a byte; nothing once every writer has gone.
  std::optional<char> receive() const;

 private:
  int reader_ = -1;
  int writer_ = -1;
};

}  // namespace spent
