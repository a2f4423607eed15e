#include "base/environment.h"

#include <cstdlib>

namespace spent {

std::string variable(const char* name, std::string_view otherwise) {
  std::string value = variable_if_set(name).value_or("");
  return value.empty() ? std::string(otherwise) : value;
}

std::optional<std::string> variable_if_set(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace spent
