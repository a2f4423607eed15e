#include "views/jobs/wording.h"

#include <algorithm>

#include "base/text.h"
#include "base/units.h"
#include "views/jobs/left_out.h"

namespace spent::views::accounting {
namespace {

constexpr std::size_t kLabelWidth = 10;
constexpr std::size_t kGaugeWidth = 16;

std::string period_words(const jobs::Calendar& calendar, jobs::Span span) {
  constexpr jobs::Instant kLongPeriod = 3 * 86400;
  if (span.seconds() >= kLongPeriod) {
    return calendar.format(span.start, "%Y-%m-%d") + " to " + calendar.format(span.end - 1, "%Y-%m-%d");
  }
  return calendar.format(span.start, "%Y-%m-%d %H:%M") + " to " +
         calendar.format(span.end, "%Y-%m-%d %H:%M %Z");
}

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

void print_overview(const Screen& screen, const jobs::Selection& selection, const jobs::Group& whole,
                    const Site& site) {
  const auto held = whole.usage.core_seconds.value();
  const auto gpu_seconds = whole.usage.gpu_seconds.value();
  std::vector<std::string> facts;
  if (whole.period) facts.push_back(period_words(selection.ledger().calendar(), *whole.period));
  facts.push_back(count_of(static_cast<double>(whole.usage.jobs), "job"));
  if (held) facts.push_back(core_hours(held));
  if (gpu_seconds > 0.0) facts.push_back(amount(jobs::hours(gpu_seconds), unit::kHours) + " GPU-hours");
  if (const auto cost = site.rates.cost(held, gpu_seconds))
    facts.push_back("cost " + amount(cost, unit::kMoney));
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
