#include "base/text.h"
#include "base/units.h"
#include "views/jobs/job_fields.h"
#include "views/jobs/screens.h"
#include "views/jobs/wording.h"
#include "views/statements/statements.h"

namespace spent::views::statements {
namespace {

constexpr std::string_view kSubject = "Subject: Your jobs on the cluster in ";
/// Mail is not wrapped again at this width.
constexpr std::size_t kNoteWidth = 76;

void print_paragraph(Output& out, std::string_view text, std::string_view mark = {}) {
  std::string lead(mark);
  for (const std::string& line : wrap(visible(text), kNoteWidth - mark.size()))
    out.print("{}{}\n", std::exchange(lead, std::string(mark.size(), ' ')), line);
  if (mark.empty()) out.put('\n');
}

std::string waste_words(const jobs::Usage& usage, const jobs::Site& site) {
  std::vector<std::string> parts;
  const auto add = [&](jobs::Sum wasted, jobs::Sum held, auto words) {
    if (wasted.value() > 0.0)
      parts.push_back(fmt::format("{} of the {}",
                                  accounting::amount(jobs::hours(wasted.value()), unit::kHours),
                                  words(held.value())));
  };
  if (usage.is_weighted())
    add(usage.wasted_billing_seconds, usage.billing_seconds, accounting::billing_hours);
  if (!usage.is_weighted()) add(usage.wasted_core_seconds, usage.core_seconds, accounting::core_hours);
  add(usage.wasted_gpu_seconds, usage.gpu_seconds, accounting::gpu_hours);
  return accounting::joined(parts, " and ") + " that they held went unused, or to runs that did not finish" +
         (usage.wasted_cost.exact() > 0.0
              ? ", which comes to " + accounting::money(usage.wasted_cost.exact(), site)
              : "");
}

}  // namespace

void write_note(Output& out, const jobs::Ledger& ledger, jobs::Span month, const jobs::UserNote& note) {
  const std::string when = ledger.calendar().format(month.start, "%B %Y");
  out.print("{}{}\n\nHello {},\n\n", kSubject, when, visible(note.user));
  print_paragraph(out, fmt::format("You ran {} in {}, and {}. Jobs that ask for what they need start sooner, "
                                   "and leave room for others, so this may be worth a look.",
                                   count_of(static_cast<double>(note.usage.jobs), "job"), when,
                                   waste_words(note.usage, ledger.site())));
  for (const Finding& finding : note.findings) {
    std::string_view text = finding.text;
    const bool is_own = text.starts_with(note.user + "'s ");
    print_paragraph(
        out, (is_own ? "Your" + std::string(text.substr(note.user.size() + 2)) : finding.text) + ".", "- ");
  }
  out.write(note.findings.empty() ? "" : "\n");
  print_paragraph(out, "These runs left the most unused:");
  auto fields = accounting::job_fields(jobs::Selection::of(ledger, note.jobs));
  accounting::word_for_people(fields);
  accounting::keep_headings(fields, {"job", "name", "state", "elapsed", "cores", "CPU", "memory", "GPU"});
  write_table(out, accounting::table_of(fields, note.jobs), TableFormat::table, {.width = kNoteWidth});
  out.put('\n');
  if (!note.advice.empty()) {
    print_paragraph(out, "Going by your runs, these requests would have been enough:");
    out.print("{}\n\n", accounting::advice_text(ledger, note.advice, kNoteWidth));
  }
  print_paragraph(out,
                  "You know your work best, and there may be good reasons for these requests. If you would "
                  "like help with any of this, please reply.");
  out.print("Thank you,\n{}\n",
            ledger.site().signature.empty() ? "The cluster's team" : ledger.site().signature);
}

bool is_note(std::string_view head) { return head.starts_with(kSubject); }

}  // namespace spent::views::statements
