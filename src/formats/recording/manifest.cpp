#include "formats/recording/manifest.h"

#include "base/diagnostics.h"
#include "base/input.h"
#include "base/json_reader.h"
#include "base/json_writer.h"
#include "base/limits.h"
#include "base/scan.h"
#include "base/units.h"

namespace spent::formats::recording {
namespace {

constexpr std::string_view kFormat = "spent-recording";
constexpr int kVersion = 2;
constexpr std::size_t kManifestBytes = 16 * limits::kMiB;

void check_version(const Value& version, const Diagnostics& diagnostics) {
  if (version == Value(1) || version == Value(kVersion)) return;  // Version 1 has one task, and no usage.
  if (version.number() != nullptr && *version.number() > kVersion) {
    diagnostics.fail(0, fmt::format("the recording is of version {}, and this spent reads up to version {}; "
                                    "upgrade spent, or name the profile inside the folder",
                                    format_exact(*version.number()), kVersion));
  }
  diagnostics.fail(0, fmt::format("expected \"version\": {}", kVersion));
}

Manifest manifest_of(const Value& json, const Diagnostics& diagnostics) {
  const auto text_in = [&](const Value& value, std::string_view key) {
    if (value.text() == nullptr) diagnostics.fail(0, fmt::format("expected text in \"{}\"", key));
    return *value.text();
  };
  if (json["run"].object() == nullptr) diagnostics.fail(0, "expected an object \"run\"");
  if (json["profiles"].array() == nullptr) diagnostics.fail(0, "expected a list \"profiles\"");
  if (json["sources"].object() == nullptr) diagnostics.fail(0, "expected an object \"sources\"");

  Manifest manifest{.run = *json["run"].object()};
  for (const Value& path : *json["profiles"].array()) manifest.profiles.push_back(text_in(path, "profiles"));
  if (!json["heap"].is_null()) manifest.heap = text_in(json["heap"], "heap");
  for (const auto& [name, path] : *json["sources"].object())
    manifest.sources[name] = text_in(path, "sources");
  if (const Value::Object* task = json["task"].object()) manifest.task = *task;
  if (!json["usage"].is_null()) manifest.usage = text_in(json["usage"], "usage");
  if (const Value::Object* modules = json["modules"].object()) {
    for (const auto& [name, module] : *modules) manifest.modules[name] = text_in(module, "modules");
  }
  if (const Value::Array* notes = json["notes"].array()) {
    for (const Value& note : *notes) manifest.notes.push_back(text_in(note, "notes"));
  }
  return manifest;
}

}  // namespace

std::optional<Manifest> read_manifest(const std::filesystem::path& folder) {
  const std::string path = folder / kManifestName;
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  Input input = Input::open(path);
  const std::string_view text = input.peek(kManifestBytes);
  // Other programs use the same file name.
  if (!text.empty() && !contains(text, kFormat)) return std::nullopt;

  const Diagnostics diagnostics(path, true);
  const Value json = parse_json(text);
  if (json.object() == nullptr) {
    diagnostics.fail(0, "the JSON is truncated or damaged; name the profile inside the folder instead");
  }
  if (json["format"] != Value(kFormat)) return std::nullopt;
  check_version(json["version"], diagnostics);
  return manifest_of(json, diagnostics);
}

void write_manifest(const std::filesystem::path& folder, const Manifest& manifest) {
  Output out = Output::file(folder / kManifestName);
  JsonWriter json(out);
  json.value(Value::Object{{"format", kFormat},
                           {"version", kVersion},
                           {"run", manifest.run},
                           {"task", manifest.task},
                           {"usage", Value::unless_empty(manifest.usage)},
                           {"profiles", Value::Array(manifest.profiles.begin(), manifest.profiles.end())},
                           {"heap", Value::unless_empty(manifest.heap)},
                           {"sources", Value::Object(manifest.sources.begin(), manifest.sources.end())},
                           {"modules", Value::Object(manifest.modules.begin(), manifest.modules.end())},
                           {"notes", Value::Array(manifest.notes.begin(), manifest.notes.end())}});
  json.end_line();
  out.finish();
}

}  // namespace spent::formats::recording
