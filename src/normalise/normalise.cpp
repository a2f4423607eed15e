#include "normalise/normalise.h"

#include <unistd.h>

#include "base/diagnostics.h"
#include "base/input.h"
#include "normalise/log_source.h"
#include "normalise/own_files.h"
#include "normalise/signals.h"
#include "normalise/stream.h"

namespace spent::normalise {
namespace {

/// Before any output is emptied.
void check_files(const Settings& settings) {
  std::vector<std::string> inputs = settings.inputs;
  if (!settings.config.empty()) inputs.push_back(settings.config);
  for (const std::string& input : inputs) {
    if (input != "-" && ::access(input.c_str(), R_OK) != 0) fail_with_errno(input + ": cannot open");
  }
  const auto is_file = [](const std::string& path) { return !path.empty() && !standard_descriptor(path); };
  require_not_input(is_file(settings.output) ? settings.output : "/dev/stdout", inputs);
  require_not_input(settings.failed, inputs);
  if (is_file(settings.output)) require_replaceable(settings.output, json_lines_kind());
  // Under rsyslog it is only added to, and one odd line in it must not stop a site's logging.
  if (is_file(settings.failed) && settings.protocol == Protocol::filter)
    require_replaceable(settings.failed, failed_lines_kind());
}

/// False if a signal left something unread.
bool read_inputs(const Settings& settings, const formats::syslog::OutputFields& fields, Delivery& delivery) {
  const StreamOptions options{settings.protocol, fields, settings.threads};
  try {
    for (const std::string& path : settings.inputs) {
      if (stop_signal() != 0 && &path != settings.inputs.data()) return false;
      const std::vector<Warning> warnings = normalise_stream(path, options, delivery);
      if (delivery.may_comment()) settings.warn(warnings);
    }
  } catch (const Interrupted&) {
    return false;
  }
  return true;
}

}  // namespace

Result run(const Settings& settings) {
  check_files(settings);
  const formats::syslog::Config config =
      settings.config.empty()
          ? formats::syslog::Config()
          : formats::syslog::parse_config(Input::open(settings.config).read_all(), settings.config);
  catch_signals(settings.protocol != Protocol::filter);
  Delivery delivery(settings, config.frequency);
  if (delivery.may_comment()) settings.warn(config.warnings);
  const bool complete = read_inputs(settings, config.fields, delivery);
  delivery.finish();
  return {delivery.messages(), delivery.failures(), complete};
}

}  // namespace spent::normalise
