#pragma once

#include <array>
#include <bitset>
#include <string_view>
#include <vector>

#include "base/json_lines.h"
#include "formats/accounting/record.h"
#include "formats/syslog/torque_keys.h"
#include "formats/syslog/torque_values.h"

namespace spent::formats::syslog {

/// Writes a Torque or PBS record as hnormalise's `torque` object. No key of the record is dropped: one
/// that has no place of its own, or whose value is not of its type, goes to `extra` as text.
class TorqueWriter {
 public:
  /// False, with nothing written, unless `line` is a whole record.
  bool write(std::string_view line, JsonLines& out);

 private:
  using Keys = std::bitset<kTorqueKeys.size()>;

  void collect();
  bool has(KnownKey key) const { return logged_[key.place]; }
  bool has_any(KnownKey first, KnownKey last, std::string_view prefix) const;
  bool is_whole() const;

  void write_job(bool ended, JsonLines& out);
  void write_event(JsonLines& out);
  void write_request(JsonLines& out);
  void write_usage(JsonLines& out);
  void write_counts(JsonLines& out);
  void write_extra(JsonLines& out);

  void write_keys(KnownKey first, KnownKey last, JsonLines& out);
  void write_key(KnownKey key, JsonLines& out) { write_keys(key, key, out); }
  void write_others(std::string_view prefix, KnownKey first, KnownKey last, JsonLines& out);
  bool write_value(ValueType type, std::string_view value, JsonLines& out);
  std::uint64_t count_cores() const;

  accounting::Record record_;
  std::array<std::string_view, kTorqueKeys.size()> values_;
  Keys logged_;
  Keys written_;
  std::vector<accounting::Field> others_;  ///< Sorted by key; each is removed as it is written.
  ExecHosts hosts_;
};

}  // namespace spent::formats::syslog
