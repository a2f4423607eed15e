#pragma once

#include <spent/program.h>

#include "base/json_writer.h"
#include "views/terminal.h"

/// The whole labelled tree, each view of it a fold. `depth` is the number of levels to show; 0 is all.
namespace spent::views {

void print_program_tree(Output& out, const Terminal& terminal, const ProgramTree& tree, std::size_t depth);
/// Adds "tree" and "subtrees" to the open object.
void write_program_tree(JsonWriter& json, const ProgramTree& tree, std::size_t depth);
void write_program_tree_dot(Output& out, const ProgramTree& tree, std::size_t depth);

}  // namespace spent::views
