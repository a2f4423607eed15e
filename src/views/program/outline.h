#pragma once

#include <string>
#include <vector>

#include "program/analysis.h"
#include "views/table.h"

namespace spent::views {

/// The steps in order, each with its fused producers under it, and the regions of loops and conditionals.
Table outline_table(const program::Analysis& analysis, TableFormat format);

/// "a0, a1, shape a2": what is read, without what regions give.
std::string describe_inputs(const program::Flow& flow, const std::vector<program::Input>& inputs);
/// "3 manifest operations", "1 fused producer", …
std::vector<std::string> program_facts(const program::Analysis& analysis);
/// The same, as the "metrics" of an answer.
Value::Array program_metrics(const program::Analysis& analysis);
std::vector<Finding> plain_findings(const program::Analysis& analysis);
/// Adds "array_ops" and "prims".
void add_counts(Value::Object& object, const program::Counts& counts);

/// Outline, counts and findings. `most_rows` of 0 shows everything.
void print_outline(Output& out, const Terminal& terminal, const program::Analysis& analysis,
                   std::size_t most_rows);

}  // namespace spent::views
