#include "formats/syslog/config.h"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <set>

#include "base/diagnostics.h"
#include "base/scan.h"
#include "base/text.h"

namespace spent::formats::syslog {
namespace {

constexpr std::uint64_t kDefaultFrequency = 100'000;

std::uint64_t line_of(const YAML::Mark& mark) { return mark.is_null() ? 0 : mark.line + 1; }

std::vector<OutputField> read_fields(const YAML::Node& list, const Diagnostics& diagnostics) {
  constexpr std::string_view kShape = "fields must be a list of pairs, such as [\"@source_host\", hostname]";
  if (!list.IsSequence()) diagnostics.fail(line_of(list.Mark()), kShape);
  std::vector<OutputField> fields;
  std::set<std::string> keys;
  for (const YAML::Node& pair : list) {
    if (!pair.IsSequence() || pair.size() != 2 || !pair[0].IsScalar() || !pair[1].IsScalar()) {
      diagnostics.fail(line_of(pair.Mark()), kShape);
    }
    if (!keys.insert(pair[0].Scalar()).second) {
      diagnostics.fail(line_of(pair.Mark()),
                       fmt::format("the key {} is in fields twice; remove one", excerpt(pair[0].Scalar())));
    }
    fields.push_back({pair[0].Scalar(), property_named(pair[1].Scalar())});
  }
  return fields;
}

std::uint64_t read_frequency(const YAML::Node& logging, const Diagnostics& diagnostics) {
  if (!logging.IsMap()) diagnostics.fail(line_of(logging.Mark()), "logging must hold `frequency: NUMBER`");
  const YAML::Node node = logging["frequency"];
  if (!node || node.IsNull()) return kDefaultFrequency;
  const auto frequency = node.IsScalar() ? parse_integer(node.Scalar()) : std::nullopt;
  if (!frequency)
    diagnostics.fail(line_of(node.Mark()), "logging.frequency must be a whole number of messages");
  return *frequency;
}

Config read_sections(const YAML::Node& root, Diagnostics& diagnostics) {
  if (!root.IsMap() && !root.IsNull()) {
    diagnostics.fail(line_of(root.Mark()), "expected hnormalise's sections, such as fields and logging");
  }
  Config config{.frequency = kDefaultFrequency};
  for (const auto& section : root) {
    const std::string& name = section.first.Scalar();
    const std::uint64_t line = line_of(section.first.Mark());
    if (name == "input" || name == "output") {
      diagnostics.warn(line,
                       fmt::format("the {} section is ignored, as spent opens no socket; rsyslog carries "
                                   "TCP and ZeroMQ, with the recipes in docs/normalise.md",
                                   name));
    } else if (name == "fields") {
      if (!section.second.IsNull()) config.fields = read_fields(section.second, diagnostics);
    } else if (name == "logging") {
      if (!section.second.IsNull()) config.frequency = read_frequency(section.second, diagnostics);
    } else {
      diagnostics.warn(line,
                       fmt::format("the section {} is ignored; fields and logging are read", excerpt(name)));
    }
  }
  config.warnings = diagnostics.warnings();
  return config;
}

}  // namespace

Config parse_config(const std::string& yaml, const std::string& name) {
  Diagnostics diagnostics(name, false);
  try {
    return read_sections(YAML::Load(yaml), diagnostics);
  } catch (const YAML::Exception& error) {
    diagnostics.fail(line_of(error.mark), "not valid YAML: " + error.msg);
  }
}

}  // namespace spent::formats::syslog
