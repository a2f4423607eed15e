#include "views/jobs/wording.h"

#include <algorithm>

#include "base/scan.h"
#include "base/text.h"
#include "base/units.h"
#include "views/jobs/left_out.h"

namespace spent::views::accounting {
namespace {

constexpr std::size_t kLabelWidth = 10;
constexpr std::size_t kGaugeWidth = 16;

/// `lead` is already painted, and takes `lead_width` columns.
void print_hanging(const Screen& screen, std::string lead, std::size_t lead_width, std::string_view text) {
  const std::size_t width = std::max(screen.terminal.prose_width(), lead_width + 20) - lead_width;
  for (const std::string& line : wrap(visible(text), width)) {
    screen.out.print("{}{}\n", lead, line);
    lead.assign(lead_width, ' ');
  }
}

std::string painted_label(const Screen& screen, std::string_view label) {
  return "  " + screen.terminal.paint(Style::dim, fmt::format("{:<{}}", label, kLabelWidth));
}

}  // namespace

std::string amount(std::optional<double> value, std::string_view unit) {
  return value ? format_quantity(*value, unit) : "unknown";
}

std::string core_hours(std::optional<double> core_seconds) {
  return amount(jobs::hours(core_seconds), unit::kHours) + " core-hours";
}

std::string gpu_hours(std::optional<double> gpu_seconds) {
  return amount(jobs::hours(gpu_seconds), unit::kHours) + " GPU-hours";
}

std::string billing_hours(std::optional<double> billing_seconds) {
  return amount(jobs::hours(billing_seconds), unit::kHours) + " billing-hours";
}

std::string money(std::optional<double> value, const jobs::Site& site) {
  return amount(value, unit::kMoney) + (value && !site.currency.empty() ? " " + site.currency : "");
}

std::vector<std::string> amounts_held(const jobs::Usage& usage, const jobs::Site& site) {
  std::vector<std::string> parts;
  if (usage.core_seconds.value()) parts.push_back(core_hours(usage.core_seconds.value()));
  if (usage.gpu_seconds.value() > 0.0) parts.push_back(gpu_hours(usage.gpu_seconds.value()));
  if (usage.is_weighted()) parts.push_back(billing_hours(usage.billing_seconds.value()));
  if (usage.cost.exact()) parts.push_back("cost " + money(usage.cost.exact(), site));
  return parts;
}

std::string energy_words(const jobs::Usage& usage, const jobs::Site& site) {
  const std::optional<double> kwh = usage.energy_kwh.exact();
  if (!kwh) return {};
  std::string words = estimate_mark(usage.estimated_kwh > 0) + amount(kwh, unit::kHours) + " kWh";
  if (site.grams_per_kwh) words += fmt::format(" and {} kg CO2e", amount(site.co2e_kg(kwh), unit::kHours));
  const double estimated = share(usage.estimated_kwh, *kwh);
  words += estimated == 0      ? ", measured"
           : estimated > 0.999 ? ", estimated"
                               : fmt::format(", {} of it estimated", amount(estimated, unit::kFraction));
  if (const auto covered = jobs::ratio(usage.metered_core_seconds, usage.core_seconds.value());
      covered && *covered < 0.999)
    words += fmt::format(", for {} of the core-hours; that of the rest is unknown",
                         amount(covered, unit::kFraction));
  return words;
}

std::string period_words(const jobs::Calendar& calendar, jobs::Span span) {
  constexpr jobs::Instant kLongPeriod = 3 * 86400;
  if (span.seconds() >= kLongPeriod) {
    return calendar.format(span.start, "%Y-%m-%d") + " to " + calendar.format(span.end - 1, "%Y-%m-%d");
  }
  return calendar.format(span.start, "%Y-%m-%d %H:%M") + " to " +
         calendar.format(span.end, "%Y-%m-%d %H:%M %Z");
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) text.append(text.empty() ? "" : separator).append(part);
  return text;
}

std::string outcome_words(jobs::Outcome outcome) {
  std::string words(name_of(outcome));
  std::replace(words.begin(), words.end(), '_', ' ');
  return words;
}

void print_overview(const Screen& screen, const jobs::Selection& selection, const jobs::Group& whole) {
  const jobs::Site& site = selection.ledger().site();
  std::vector<std::string> facts;
  if (whole.period) facts.push_back(period_words(selection.ledger().calendar(), *whole.period));
  facts.push_back(count_of(static_cast<double>(whole.usage.jobs), "job"));
  std::ranges::move(amounts_held(whole.usage, site), std::back_inserter(facts));
  if (const auto share = whole.utilisation(site.capacity)) {
    facts.push_back(amount(share, unit::kFraction) + " of " + count_of(*site.capacity, "core"));
  }
  if (const std::uint64_t rejected = selection.ledger().rejected; rejected > 0) {
    facts.push_back(count_of(static_cast<double>(rejected), "unreadable line"));
  }
  print_heading(screen.out, screen.terminal, screen.name, screen.format, facts);
  print_left_out(screen, selection);
}

void print_left_out(const Screen& screen, const jobs::Selection& selection) {
  if (const std::string note = left_out_note(selection.left_out()); !note.empty())
    print_note(screen.out, screen.terminal, note);
}

void print_fact(const Screen& screen, std::string_view label, std::string_view text) {
  print_hanging(screen, painted_label(screen, label), 2 + kLabelWidth, text);
}

void print_to_copy(const Screen& screen, std::string_view lines) {
  while (!lines.empty()) {
    std::string shown;
    for (std::string_view line = take_until(lines, '\n'); !line.empty();) {
      const bool has_tab = contains(line, "\t");
      shown.append(visible(take_until(line, '\t'))).append(has_tab ? "\t" : "");
    }
    const Style style = shown.starts_with('-')   ? Style::bad
                        : shown.starts_with('+') ? Style::good
                                                 : Style::accent;
    screen.out.print("{}\n", screen.terminal.paint(style, shown));
  }
}

void print_gauge(const Screen& screen, std::string_view label, std::optional<double> fraction,
                 std::string_view text) {
  if (!fraction) return print_fact(screen, label, text);
  const std::size_t bar_width = screen.terminal.width < 80 ? kGaugeWidth / 2 : kGaugeWidth;
  const std::string percent = fmt::format("{:>6}", amount(fraction, unit::kFraction));
  const std::string lead = painted_label(screen, label) +
                           screen.terminal.paint(Style::accent, bar(std::min(*fraction, 1.0), bar_width)) +
                           " " + screen.terminal.paint(Style::bold, percent) + " ";
  print_hanging(screen, lead, 2 + kLabelWidth + bar_width + percent.size() + 2, text);
}

}  // namespace spent::views::accounting
