#pragma once

#include <spent/diagnostics.h>

#include <string>
#include <vector>

#include "base/json_writer.h"
#include "base/value.h"

/// The parts that all JSON answers share.
namespace spent::views {

/// Opens the answer's object with its "schema".
void begin_answer(JsonWriter& json);
/// Closes it with its "warnings".
void end_answer(JsonWriter& json, const std::vector<Warning>& warnings);

Value to_value(const std::vector<Finding>& findings);
Value to_value(const std::vector<Warning>& warnings);

/// What `spent FILE --format json` says of any kind of input.
struct Summary {
  std::string kind;
  std::string format;
  Value::Array runs;
  Value::Object info;
  Value::Array metrics;  ///< Of metric_value().
  std::vector<Finding> findings;
  Value::Object more;  ///< Further keys, for one kind.
};
Value metric_value(std::string_view name, std::string_view unit, const Value& total);
void write_summary(Output& out, const Summary& summary, const std::vector<Warning>& warnings);

}  // namespace spent::views
