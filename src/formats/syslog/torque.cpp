#include "formats/syslog/torque.h"

#include <algorithm>

#include "formats/accounting/quantities.h"
#include "formats/accounting/resources.h"
#include "formats/accounting/tokens.h"

namespace spent::formats::syslog {
namespace {

constexpr KnownKey kFirstRequest = "Resource_List.mem";
constexpr KnownKey kLastRequest = "Resource_List.walltime";
constexpr KnownKey kFirstUsage = "resources_used.cput";
constexpr KnownKey kLastUsage = "resources_used.walltime";

/// Empty for the types that only PBS writes, and for those of neither.
std::string_view entry_type(char type) {
  switch (type) {
    case 'Q':
      return "TorqueQueueEntry";
    case 'S':
      return "TorqueStartEntry";
    case 'E':
      return "TorqueExitEntry";
    case 'D':
      return "TorqueDeleteEntry";
    case 'A':
      return "TorqueAbortEntry";
    case 'R':
      return "TorqueRerunEntry";
    case 'C':
      return "TorqueCheckpointEntry";
    case 'T':
      return "TorqueRestartEntry";
    default:
      return {};
  }
}

/// A word's size differs between the schedulers; it is rare enough to look through the record again.
accounting::Amount bytes_of(std::string_view size, const accounting::Record& record) {
  const bool in_words = size.ends_with('w') || size.ends_with('W');
  const auto dialect = in_words ? accounting::dialect_of(record) : std::nullopt;
  return accounting::parse_size(size, dialect.value_or(accounting::Dialect::torque));
}

jobs::OptionalNumber<std::int64_t> integer_of(std::string_view text) {
  const bool negative = take_prefix(text, "-");
  const jobs::OptionalNumber<std::int64_t> size = accounting::parse_amount(text);
  return size && negative ? -*size : size;
}

template <class Number>
bool write_if_known(jobs::OptionalNumber<Number> number, JsonLines& out) {
  if (number) out.number(*number);
  return static_cast<bool>(number);
}

}  // namespace

bool TorqueWriter::write(std::string_view line, JsonLines& out) {
  const auto record = accounting::parse_record(line);
  if (!record || record->id.empty()) return false;
  record_ = *record;
  collect();
  if (!is_whole()) return false;

  out.begin_object();
  out.key("torqueDatestamp").text(record_.stamp);
  write_job_name(record_.id, out.key("name"));
  if (!record_.text.empty() && logged_.none() && others_.empty()) {
    out.key("text").text(record_.text);
  }
  if (record_.type == 'S' || has("user")) {
    write_job(record_.type != 'S' && (has("end") || has_any(kFirstUsage, kLastUsage, kUsagePrefix)), out);
  } else {
    write_event(out);
  }
  write_extra(out);
  const std::string_view type = entry_type(record_.type);
  if (type.empty()) out.key("recordType").text({&record_.type, 1});
  out.key("torqueEntryType").text(type.empty() ? "TorqueOtherEntry" : type);
  out.end_object();
  return true;
}

void TorqueWriter::collect() {
  logged_.reset();
  written_.reset();
  others_.clear();
  accounting::Fields fields(record_.text);
  for (accounting::Field field; fields.next(field);) {
    const std::size_t place = kTorqueKeyIndex[field.key];
    if (place == TorqueKeyIndex::kNone) {
      others_.push_back(field);
    } else if (!logged_[place]) {
      logged_[place] = true;
      values_[place] = field.value;
    }
  }
  // Of a repeated key the first counts, and the views' addresses are in the order of the line.
  std::ranges::sort(others_, {}, [](const auto& field) { return std::pair(field.key, field.key.data()); });
  others_.erase(std::ranges::unique(others_, {}, &accounting::Field::key).begin(), others_.end());
}

bool TorqueWriter::has_any(KnownKey first, KnownKey last, std::string_view prefix) const {
  const Keys span = ~Keys() << first.place & ~(~Keys() << (last.place + 1));
  return (logged_ & span).any() ||
         std::ranges::any_of(others_, [&](const auto& field) { return field.key.starts_with(prefix); });
}

/// A line that was cut short must not pass for the end of a run.
bool TorqueWriter::is_whole() const {
  if (record_.type != 'E' && (record_.type != 'R' || !has("start"))) return true;
  const auto is_number = [this](KnownKey key) { return has(key) && integer_of(values_[key.place]); };
  return has("user") && is_number("start") && is_number("end") && is_number("Exit_status");
}

void TorqueWriter::write_job(bool ended, JsonLines& out) {
  write_keys("user", "queue", out);
  if (ended || has("start_count")) write_key("start_count", out);
  write_key("owner", out);
  if (ended) write_key("session", out);
  write_keys("ctime", "end", out.key("times").begin_object());
  out.end_object();
  write_key("exec_host", out);
  write_request(out);
  if (!ended) return;
  write_usage(out);
  write_counts(out);
  write_key("Exit_status", out);
}

void TorqueWriter::write_event(JsonLines& out) {
  if (record_.type == 'Q' || has("queue")) write_key("queue", out);
  if (record_.type == 'D' || has("requestor")) write_key("requestor", out);
  if (has_any(kFirstRequest, kLastRequest, kRequestPrefix)) write_request(out);
  if (has_any(kFirstUsage, kLastUsage, kUsagePrefix)) write_usage(out);
}

void TorqueWriter::write_request(JsonLines& out) {
  write_keys(kFirstRequest, kLastRequest, out.key("resourceRequest").begin_object());
  write_others(kRequestPrefix, kFirstRequest, kLastRequest, out);
  out.end_object();
}

void TorqueWriter::write_usage(JsonLines& out) {
  write_keys(kFirstUsage, kLastUsage, out.key("resourceUsage").begin_object());
  write_others(kUsagePrefix, kFirstUsage, kLastUsage, out);
  out.end_object();
}

void TorqueWriter::write_counts(JsonLines& out) {
  const bool placed = written_[KnownKey("exec_host").place];
  if (has("total_execution_slots") || !placed) {
    write_key("total_execution_slots", out);
  } else {
    out.key("totalExecutionSlots").number(count_cores());
  }
  if (has("unique_node_count") || !placed) {
    write_key("unique_node_count", out);
  } else {
    out.key("uniqueNodeCount").number(hosts_.hosts());
  }
}

/// PBS may write `*0` in exec_host for a job that holds cores, so its exec_vnode is asked first.
std::uint64_t TorqueWriter::count_cores() const {
  const auto vnodes = std::ranges::find(others_, "exec_vnode", &accounting::Field::key);
  std::optional<std::uint64_t> cores;
  for (std::string_view list = vnodes == others_.end() ? "" : vnodes->value; !list.empty();) {
    if (const auto cpus = accounting::take_vnode(list).cpus) cores = cores.value_or(0) + *cpus;
  }
  return cores.value_or(hosts_.cores());
}

void TorqueWriter::write_extra(JsonLines& out) {
  const Keys left = logged_ & ~written_;
  if (left.none() && others_.empty()) return;
  out.key("extra").begin_object();
  for (std::size_t place = 0; place < left.size(); ++place) {
    if (left[place]) out.foreign_key(kTorqueKeys[place].logged).text(values_[place]);
  }
  for (const accounting::Field& field : others_) out.foreign_key(field.key).text(field.value);
  out.end_object();
}

void TorqueWriter::write_keys(KnownKey first, KnownKey last, JsonLines& out) {
  for (std::size_t place = first.place; place <= last.place; ++place) {
    const TorqueKey& key = kTorqueKeys[place];
    out.key(key.written);
    if (logged_[place] && write_value(key.type, values_[place], out)) {
      written_[place] = true;
    } else {
      out.null();
    }
  }
}

/// Adds the resources that hnormalise does not know, unless the name is one that it uses.
void TorqueWriter::write_others(std::string_view prefix, KnownKey first, KnownKey last, JsonLines& out) {
  std::erase_if(others_, [&](const accounting::Field& field) {
    std::string_view name = field.key;
    if (!take_prefix(name, prefix) || name.empty()) return false;
    const auto is_taken = [&](const TorqueKey& key) { return key.written.name() == name; };
    if (std::any_of(&kTorqueKeys[first.place], &kTorqueKeys[last.place] + 1, is_taken)) return false;
    out.foreign_key(name).text(field.value);
    return true;
  });
}

bool TorqueWriter::write_value(ValueType type, std::string_view value, JsonLines& out) {
  switch (type) {
    case ValueType::text:
      out.text(value);
      return true;
    case ValueType::integer:
      return write_if_known(integer_of(value), out);
    case ValueType::size:
      return write_if_known(bytes_of(value, record_), out);
    case ValueType::duration:
      return write_if_known(accounting::parse_duration(value), out);
    case ValueType::nodes:
      write_node_requests(value, out);
      return true;
    case ValueType::requestor:
      write_requestor(value, out);
      return true;
    case ValueType::hosts:
      if (!hosts_.read(value)) return false;
      hosts_.write(out);
      return true;
  }
  return false;
}

}  // namespace spent::formats::syslog
