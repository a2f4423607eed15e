#include "views/answer.h"

namespace spent::views {

void begin_answer(JsonWriter& json) { json.begin_object().member("schema", 1); }

void end_answer(JsonWriter& json, const std::vector<Warning>& warnings) {
  json.member("warnings", to_value(warnings)).end_object().end_line();
}

Value to_value(const std::vector<Finding>& findings) {
  Value::Array values;
  for (const Finding& finding : findings) {
    values.emplace_back(Value::Object{{"rule", finding.rule},
                                      {"text", finding.text},
                                      {"file", Value::unless_empty(finding.file)},
                                      {"line", Value::unless_zero(finding.line)},
                                      {"name", Value::unless_empty(finding.name)}});
  }
  return values;
}

Value to_value(const std::vector<Warning>& warnings) {
  Value::Array values;
  for (const Warning& warning : warnings) {
    values.emplace_back(Value::Object{{"text", warning.text},
                                      {"file", Value::unless_empty(warning.file)},
                                      {"line", Value::unless_zero(static_cast<double>(warning.line))}});
  }
  return values;
}

Value metric_value(std::string_view name, std::string_view unit, const Value& total) {
  return Value::Object{{"name", name}, {"unit", unit}, {"total", total}};
}

void write_summary(Output& out, const Summary& summary, const std::vector<Warning>& warnings) {
  JsonWriter json(out);
  begin_answer(json);
  json.member("kind", summary.kind).member("format", summary.format).member("runs", summary.runs);
  json.member("info", summary.info).member("metrics", summary.metrics).members(summary.more);
  json.member("findings", to_value(summary.findings));
  end_answer(json, warnings);
}

}  // namespace spent::views
