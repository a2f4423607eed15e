#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// What a process is started with.
namespace spent {

/// The environment variable's value, or `otherwise` if it is empty or not set.
std::string variable(const char* name, std::string_view otherwise = {});
/// For a variable that means something when it is empty.
std::optional<std::string> variable_if_set(const char* name);

/// The list that exec and spawn take. It points into the words.
std::vector<char*> pointers_to(const std::vector<std::string>& words);

}  // namespace spent
