#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

/// The one rule for every file that a user names for output: it replaces only what spent could have written
/// there. The slip that it catches is `-o logs/*`, where the first log is taken for the output's name.
namespace spent {

struct OutputKind {
  std::string noun;  ///< As in "it is not a page that spent wrote".
  /// Whether a file that starts with `head` could be an earlier output. `head` may end anywhere.
  std::function<bool(std::string_view head)> fits;
};

/// Whether writing to one path would spoil the other. Devices such as /dev/null can be shared.
bool is_same_file(const std::string& first, const std::string& second);
/// "-" among `inputs` is standard input.
void require_not_input(const std::string& path, const std::vector<std::string>& inputs);

/// True of an earlier output, and where nothing would be lost: no file, an empty one, a device or a pipe.
bool is_replaceable(const std::string& path, const OutputKind& kind);
void require_replaceable(const std::string& path, const OutputKind& kind);

/// Whether `signature` stands in the opening lines, where a writer puts it.
bool is_signed(std::string_view head, std::string_view signature);

}  // namespace spent
