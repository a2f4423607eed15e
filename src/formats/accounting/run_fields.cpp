#include "formats/accounting/run_fields.h"

#include <algorithm>
#include <array>

namespace spent::formats::accounting {
namespace {

struct KnownKey {
  std::string_view name;
  /// None for a key that the schedulers write and that says nothing new.
  std::string_view RunFields::*member = nullptr;
};

constexpr auto kKnownKeys = std::to_array<KnownKey>({
    {"user", &RunFields::user},
    {"group", &RunFields::group},
    {"account", &RunFields::account},
    {"jobname", &RunFields::jobname},
    {"queue", &RunFields::queue},
    {"ctime", &RunFields::ctime},
    {"etime", &RunFields::etime},
    {"start", &RunFields::start},
    {"end", &RunFields::end},
    {"exec_host", &RunFields::exec_host},
    {"exec_vnode", &RunFields::exec_vnode},
    {"Exit_status", &RunFields::exit_status},
    {"Resource_Request_2.0", &RunFields::task_request},
    {"Resource_List.nodes", &RunFields::nodes},
    {"Resource_List.neednodes", &RunFields::neednodes},
    {"Resource_List.nodect", &RunFields::nodect},
    {"Resource_List.select", &RunFields::select},
    {"Resource_List.procs", &RunFields::procs},
    {"Resource_List.ncpus", &RunFields::ncpus},
    {"Resource_List.ngpus", &RunFields::ngpus},
    {"Resource_List.gpus", &RunFields::gpus},
    {"Resource_List.mem", &RunFields::mem},
    {"Resource_List.pmem", &RunFields::pmem},
    {"Resource_List.walltime", &RunFields::walltime},
    {"resources_used.cput", &RunFields::used_cput},
    {"resources_used.mem", &RunFields::used_mem},
    {"resources_used.walltime", &RunFields::used_walltime},
    {"resources_used.vmem"},
    {"resources_used.energy_used"},
    {"resources_used.cpupercent"},
    {"resources_used.ncpus"},
    {"qtime"},
    {"session"},
    {"owner"},
    {"run_count"},
    {"start_count"},
    {"total_execution_slots"},
    {"unique_node_count"},
    {"eligible_time"},
    {"alt_id"},
});

/// More than a site has. A log with more is read as well, only slower.
constexpr std::size_t kMostKeys = 1000;

void keep_as_text(const Field& field, std::string& other) {
  if (is_word(field.key, "project") && is_word(field.value, "_pbs_project_default")) return;
  other.append(field.key).append(1, '=').append(field.value).push_back('\n');
}

}  // namespace

RunFields RunFieldReader::read(std::string_view text, std::string& other) {
  if (keys_.size() > kMostKeys) *this = {};
  RunFields found;
  Fields fields(text);
  Field field;
  if (names_[first_] != fields.key()) first_ = number_of(fields.key());
  for (std::uint32_t number = first_;; number = keys_[number].successor) {
    if (!fields.next_before(keys_[number].successor_text, field)) {
      if (!fields.next(field)) return found;
      if (names_[keys_[number].successor] != fields.key()) {
        const std::uint32_t successor = number_of(fields.key());
        keys_[number].successor = successor;
        keys_[number].successor_text = keys_[successor].text;
      }
    }
    const Key& key = keys_[number];
    if (key.dialect && !found.dialect) found.dialect = key.dialect;
    if (key.kept_as_text) keep_as_text(field, other);
    if (key.member == nullptr) continue;
    if (is_present(found.*key.member)) {
      found.repeats_a_key = true;
    } else {
      found.*key.member = field.value;
    }
  }
}

std::uint32_t RunFieldReader::number_of(std::string_view name) {
  const std::uint32_t number = names_.intern(name);
  if (number < keys_.size()) return number;
  const auto* known = std::ranges::find(kKnownKeys, name, &KnownKey::name);
  keys_.push_back({.member = known == kKnownKeys.end() ? nullptr : known->member,
                   .kept_as_text = known == kKnownKeys.end(),
                   .dialect = dialect_of_key(name),
                   .text = Prefix(" " + std::string(name) + "=")});
  return number;
}

}  // namespace spent::formats::accounting
