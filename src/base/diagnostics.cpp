#include "base/diagnostics.h"

#include <fmt/core.h>

#include <cerrno>
#include <new>
#include <system_error>

#include "base/remedy.h"
#include "base/text.h"
#include "base/units.h"

namespace spent {
namespace {
constexpr std::uint64_t kNamedDamage = 5;
}

std::string describe(const Warning& warning) {
  if (warning.file.empty()) return warning.text;
  if (warning.line == 0) return fmt::format("{}: {}", visible(warning.file), warning.text);
  return fmt::format("{}:{}: {}", visible(warning.file), warning.line, warning.text);
}

void fail_on(std::string_view file, std::string_view text) {
  throw Error(fmt::format("{}: {}", visible(file), text));
}

void fail_with_errno(std::string_view what) { fail_on(what, std::generic_category().message(errno)); }

void require_memory(bool allocated) {
  if (!allocated) throw std::bad_alloc();
}

void Diagnostics::warn(std::uint64_t line, std::string text) {
  warnings_.push_back({std::move(text), file_, line});
}

void Diagnostics::damage(std::uint64_t line, std::string text) {
  if (strict_) fail(line, with_remedy(text, Remedy::allow_damage));
  if (++damaged_ <= kNamedDamage) warn(line, std::move(text));
}

void Diagnostics::fail(std::uint64_t line, std::string_view text) const {
  throw Error(describe({std::string(text), file_, line}));
}

std::vector<Warning> Diagnostics::warnings() const {
  std::vector<Warning> all = warnings_;
  if (damaged_ > kNamedDamage) {
    const auto unnamed = static_cast<double>(damaged_ - kNamedDamage);
    all.push_back({fmt::format("and {} that could not be read", count_of(unnamed, "more record")), file_, 0});
  }
  return all;
}

}  // namespace spent
