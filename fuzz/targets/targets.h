#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace spent::fuzz {

/// The name of each format, and those of the parsers that are not formats.
std::vector<std::string> target_names();

/// The views cost far more than a reader, so a fuzzer runs one for each input, picked by its bytes.
enum class Views : std::uint8_t { one, all };

/// Parses the bytes and shows what was read. A refusal is no failure: what this throws is a bug.
void run_target(std::string_view name, std::string_view bytes, Views views);

}  // namespace spent::fuzz
