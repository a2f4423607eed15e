#include "formats/ghc_runtime/event_names.h"

#include <fmt/core.h>

#include "formats/ghc/cost_centres.h"

namespace spent::formats::eventlog {

using profile::FrameId;
using profile::kRoot;
using profile::NodeId;

void Names::define_centre(Fields& fields) {
  const auto id = fields.number<std::uint32_t>();
  const std::string_view label = fields.text();
  const std::string_view module = fields.text();
  const std::string_view source = fields.text();
  centres_[id] = ghc::add_centre(profile_, label, module, source);
}

void Names::define_info_table(Fields& fields) {
  const auto address = fields.number<std::uint64_t>();
  info_tables_[address] = fields.rest();
}

FrameId Names::centre(std::uint32_t id) {
  const auto [entry, undefined] = centres_.try_emplace(id);
  if (undefined) {
    ++undefined_centres_;
    entry->second = ghc::add_centre(profile_, fmt::format("cost centre {}", id), "", "");
  }
  return entry->second;
}

NodeId Names::time_stack(std::string_view stack) {
  if (!main_.valid())
    main_ = profile_.tree.child(kRoot, ghc::add_centre(profile_, "MAIN", "MAIN", "<built-in>"));
  NodeId node = main_;
  for (std::size_t end = stack.size(); end >= 4; end -= 4) {
    node = profile_.tree.child(node, centre(Fields(stack.substr(end - 4)).number<std::uint32_t>()));
  }
  return node;
}

NodeId Names::stack_band(std::string_view stack) {
  std::string name;
  profile::RangeId range;
  for (Fields ids(stack); !ids.empty();) {
    const profile::Frame frame = profile_.symbols[centre(ids.number<std::uint32_t>())];
    const profile::Function& function = profile_.symbols[frame.function];
    if (!name.empty()) name += '/';
    if (function.name == "CAF") name.append(function.module).append(".");
    name += function.name;
    if (!range.valid()) range = frame.range;
  }
  return band(stack.empty() ? "MAIN" : name, range);
}

NodeId Names::named_band(std::string_view name) {
  const auto address = name.starts_with("0x") ? parse_integer(name.substr(2), 16) : std::nullopt;
  const auto table = address ? info_tables_.find(*address) : info_tables_.end();
  if (table == info_tables_.end()) return band(name);

  Fields fields(table->second);
  std::string description(fields.text());
  fields.text();  // The closure's type, as a number.
  if (const std::string_view type = fields.text(); !type.empty()) description.append(" :: ").append(type);
  if (const std::string_view label = fields.text(); !label.empty()) description.append(" in ").append(label);
  const std::string_view module = fields.text();
  return profile_.tree.child(kRoot, ghc::add_centre(profile_, description, module, fields.text()));
}

NodeId Names::band(std::string_view name, profile::RangeId range) {
  profile::Symbols& symbols = profile_.symbols;
  const profile::Range place = range.valid() ? symbols[range] : profile::Range();
  const auto function = symbols.add_function({.name = name, .file = place.file, .line = place.line});
  const auto [entry, added] = bands_.try_emplace(function);
  if (added) entry->second = profile_.tree.child(kRoot, symbols.add_frame({function, range}));
  return entry->second;
}

}  // namespace spent::formats::eventlog
