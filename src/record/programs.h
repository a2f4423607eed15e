#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "record/process.h"

/// What a command's first word stands for.
namespace spent::record {

// As in a shell.
constexpr int kCannotRunStatus = 126;
constexpr int kNotFoundStatus = 127;

/// The file that the word names, on the PATH unless it has a slash.
std::optional<std::filesystem::path> find_program(const std::string& word);

/// The command as the kernel would run it, if it starts with a script that has a #! line; else as it is.
Words with_interpreter(const Words& command);

/// Where the program that does the work stands, after any launcher such as `env A=1` or `nice -n 5`.
std::size_t program_position(const Words& command);

}  // namespace spent::record
