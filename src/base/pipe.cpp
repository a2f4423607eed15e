#include "base/pipe.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <utility>

#include "base/diagnostics.h"

namespace spent {

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_with_errno("cannot make a pipe");
  reader_ = ends[0];
  writer_ = ends[1];
}

Pipe::~Pipe() {
  close_reader();
  close_writer();
}

void Pipe::close_reader() {
  if (reader_ >= 0) ::close(std::exchange(reader_, -1));
}

void Pipe::close_writer() {
  if (writer_ >= 0) ::close(std::exchange(writer_, -1));
}

bool Pipe::send(char byte) const { return TEMP_FAILURE_RETRY(::write(writer_, &byte, 1)) == 1; }

std::optional<char> Pipe::receive() const {
  char byte = 0;
  if (TEMP_FAILURE_RETRY(::read(reader_, &byte, 1)) != 1) return std::nullopt;
  return byte;
}

}  // namespace spent
