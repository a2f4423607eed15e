#include "profile/activities.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace spent::profile {
namespace {

// clang-format off
/// Debian and most sites strip these, so the module is all that is known. Nearly all the time that is
/// their own is spent polling.
constexpr auto kWaitingModules = std::to_array<std::string_view>({
    "libgomp", "libomp.", "libiomp", "libmpi.", "libmpich.", "libopen-pal.", "mca_btl_", "mca_pml_", "mca_mtl_",
    "libucp.", "libuct", "libfabric.", "libpsm2."});
/// For a program that links them in.
constexpr auto kWaitingNames = std::to_array<std::string_view>({
    "gomp_barrier_wait", "gomp_team_barrier_wait", "__kmp_wait", "__kmp_hyper_barrier", "__kmp_yield",
    "kmp_flag_", "opal_progress", "ompi_request_default_wait", "MPIDI_CH3I_Progress", "MPIDI_progress",
    "MPIR_Wait", "ucp_worker_progress"});
/// What these do in a message is work.
constexpr auto kWorkingNames = std::to_array<std::string_view>({
    "ompi_op_", "opal_convertor_", "opal_generic_simple_", "opal_pack_", "opal_unpack_", "MPIR_SUM"});
/// A wait loop yields, polls and reads the clock through these.
constexpr auto kSystemModules = std::to_array<std::string_view>({
    "libc.so", "libc-2", "libpthread", "libevent", "[vdso]"});
// clang-format on

bool starts_with_any(std::string_view text, std::span<const std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

bool serves_its_caller(const Function& function) {
  if (function.name.starts_with("__mem") || function.name.starts_with("mem")) return false;
  return function.kind == Kind::runtime || starts_with_any(base_name(function.module), kSystemModules);
}

Activity activity_of(Kind kind) {
  switch (kind) {
    case Kind::gc:
      return Activity::collecting;
    case Kind::waiting:
      return Activity::spinning;
    case Kind::unprofiled:
      return Activity::unprofiled;
    case Kind::idle:
      return Activity::idle;
    default:
      return Activity::working;
  }
}

}  // namespace

void mark_wait_loops(Symbols& symbols) {
  absl::flat_hash_map<const void*, bool> modules;
  for (FunctionId id(0); id < symbols.functions().size(); id = FunctionId(id + 1)) {
    const Function& function = symbols[id];
    const auto [module, added] = modules.try_emplace(function.module.data());
    if (added) module->second = starts_with_any(base_name(function.module), kWaitingModules);
    if (function.kind != Kind::ordinary) continue;
    if (module->second ? !starts_with_any(function.name, kWorkingNames)
                       : starts_with_any(function.name, kWaitingNames))
      symbols.set_kind(id, Kind::waiting);
  }
}

std::vector<Activity> activities(const Profile& profile) {
  std::vector<Activity> found(profile.tree.size(), Activity::working);
  for (NodeId node(1); node < found.size(); node = NodeId(node + 1)) {
    const FunctionId function = profile.symbols[profile.tree.frame(node)].function;
    if (!function.valid()) continue;
    const bool in_wait_loop = found[profile.tree.parent(node)] == Activity::spinning &&
                              serves_its_caller(profile.symbols[function]);
    found[node] = in_wait_loop ? Activity::spinning : activity_of(profile.symbols[function].kind);
  }
  return found;
}

}  // namespace spent::profile
