#include <algorithm>

#include "base/replacing.h"
#include "base/text.h"
#include "base/units.h"
#include "views/jobs/comparison.h"
#include "views/jobs/screens.h"
#include "views/jobs/wording.h"
#include "views/statements/statements.h"
#include "views/table_layout.h"

namespace spent::views::statements {
namespace {

using accounting::amount;
using accounting::column;
using jobs::NamedUsage;
using jobs::Usage;

constexpr std::string_view kPageSignature = R"(<meta name="generator" content="spent statements">)";
constexpr std::string_view kPageStyle =
    "body{font:15px/1.5 system-ui,sans-serif;color:#1c2330;background:#fff;max-width:46em;margin:2em "
    "auto;padding:0 1em}"
    "h1{font-size:1.6em;margin:0;overflow-wrap:anywhere}h2{font-size:1.05em;margin:1.8em 0 "
    ".4em}p{margin:.4em 0}"
    ".quiet{color:#566072}.total{font-size:2em;font-weight:600;margin:.8em 0 0}"
    "table{border-collapse:collapse;width:100%}th,td{padding:.3em 0 .3em "
    "1em;text-align:right;border-bottom:1px solid #d8dde6}"
    "th{font-size:.85em;color:#566072}td{font-variant-numeric:tabular-nums;white-space:nowrap}"
    "th:first-child,td:first-child{padding-left:0;text-align:left;white-space:normal;overflow-wrap:anywhere;"
    "min-width:6em}"
    "tfoot td{font-weight:600;border:0}tr,li{break-inside:avoid}ul{margin:0;padding-left:1.2em}"
    ".wide{overflow-x:auto}meter{width:100%}footer{margin-top:2.5em;font-size:.85em}"
    "@media print{body{margin:0;max-width:none;font-size:11pt}}";

std::string html(std::string_view text) { return escape_xml(visible(text)); }

class PageWriter {
 public:
  PageWriter(Output& out, const jobs::Ledger& ledger, const jobs::MonthsStatements& all,
             const jobs::Statement& statement)
      : out_(out),
        site_(ledger.site()),
        calendar_(ledger.calendar()),
        all_(all),
        statement_(statement),
        total_(statement.with_children) {}

  void write() {
    const std::string name = statement_.account.empty() ? "Jobs with no account" : statement_.account;
    const std::string month = calendar_.format(all_.month.start, "%B %Y");
    out_.print(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n{}\n<meta name=\"viewport\" "
        "content=\"width=device-width, initial-scale=1\">\n"
        "<title>{}: {}</title>\n<style>{}</style>\n<main>\n<h1>{}</h1>\n",
        kPageSignature, html(name), month, kPageStyle, html(name));
    paragraph(fmt::format("Use of the cluster by this {} in {}", all_.by_group ? "group" : "account", month),
              "quiet");
    write_total();
    write_budget();
    if (!statement_.children.empty()) {
      std::vector<NamedUsage> rows = statement_.children;
      if (statement_.own.jobs > 0) rows.push_back({"Its own jobs", statement_.own});
      write_shares("Accounts below it", "Account", rows, total_);
      paragraph("Each of these accounts has a statement of its own, for the same use.", "quiet");
    }
    if (!statement_.users.empty())
      write_shares(statement_.children.empty() ? "Users" : "Users of its own jobs", "User", statement_.users,
                   statement_.own);
    if (!statement_.findings.empty()) {
      out_.write("<h2>What could be better</h2>\n<ul>\n");
      for (const Finding& finding : statement_.findings) out_.print("<li>{}.</li>\n", html(finding.text));
      out_.write("</ul>\n");
    }
    write_footer();
  }

 private:
  void paragraph(std::string_view text, std::string_view kind = {}) {
    out_.print("<p{}>{}</p>\n", kind.empty() ? "" : fmt::format(" class=\"{}\"", kind), html(text));
  }

  /// The measure that the account pays by.
  jobs::Sum Usage::*main_measure() const {
    return total_.cost.exact()    ? &Usage::cost
           : total_.is_weighted() ? &Usage::billing_seconds
                                  : &Usage::core_seconds;
  }
  std::string main_words(const Usage& usage) const {
    const std::optional<double> value = usage.jobs == 0 ? 0 : (usage.*main_measure()).exact();
    return main_measure() == &Usage::cost           ? accounting::money(value, site_)
           : main_measure() == &Usage::core_seconds ? accounting::core_hours(value)
                                                    : accounting::billing_hours(value);
  }

  void write_total() {
    paragraph(main_words(total_), "total");
    Usage amounts = total_;
    amounts.cost = {};
    paragraph(count_of(static_cast<double>(total_.jobs), "job") + " · " +
              accounting::joined(accounting::amounts_held(amounts, site_)));
    const std::string before = calendar_.format(all_.month.start - 1, "%B");
    if (!statement_.month_before) {
      paragraph(fmt::format("The change from {} is unknown: the logs do not cover that month.", before),
                "quiet");
    } else {
      const std::string change = accounting::change_words((*statement_.month_before.*main_measure()).exact(),
                                                          (total_.*main_measure()).exact());
      paragraph(fmt::format(
          "{}{} had {}.{}", change.empty() ? "" : change + " on the month before: ", before,
          main_words(*statement_.month_before),
          all_.logs_start
              ? calendar_.format(*all_.logs_start,
                                 " It may have had more, as the logs have no run that ended before %Y-%m-%d.")
              : ""));
    }
    if (statement_.running.jobs > 0)
      paragraph(fmt::format("This includes {} of {} that had not ended when the logs were written.",
                            main_words(statement_.running),
                            count_of(static_cast<double>(statement_.running.jobs), "job")));
    if (const std::string energy = accounting::energy_words(total_, site_); !energy.empty())
      paragraph("Energy: " + energy + ".");
  }

  void write_budget() {
    if (statement_.budget || !statement_.allocations.empty()) out_.write("<h2>Budget</h2>\n");
    if (statement_.budget) {
      const auto& [budget, used, may_be_more] = *statement_.budget;
      const auto words = [&](double value) {
        constexpr std::string_view kUnits[] = {"", " billing-hours", " core-hours", " GPU-hours"};
        return budget.measure == jobs::Budget::Measure::cost
                   ? accounting::money(value, site_)
                   : amount(value, unit::kHours).append(kUnits[static_cast<int>(budget.measure)]);
      };
      const std::string whole =
          words(budget.amount) +
          (budget.since ? " since " + calendar_.format(*calendar_.instant(*budget.since), "%Y-%m-%d")
                        : " for the month");
      if (!used) {
        paragraph(fmt::format(
            "The budget is {}. The logs and the site's rates do not say how much of it is used.", whole));
      } else {
        const bool is_over = *used > budget.amount;
        paragraph(fmt::format("{}{} {} the budget of {}.{}",
                              !may_be_more ? ""
                              : is_over    ? "At least "
                                           : "At most ",
                              words(std::abs(budget.amount - *used)), is_over ? "over" : "left of", whole,
                              may_be_more ? " The logs start later than the budget does." : ""));
        out_.print("<meter aria-label=\"Budget used\" value=\"{:.4f}\"></meter>\n",
                   is_over ? 1 : share(*used, budget.amount));
      }
    }
    for (const jobs::Allocation& allocation : statement_.allocations)
      paragraph("By Slurm's count when this was written: " + accounting::allocation_words(allocation) + ".");
  }

  accounting::Fields<NamedUsage> share_fields(std::string_view heading, const Usage& whole) const {
    const auto in_hours = [](jobs::Sum Usage::*sum) {
      return [sum](const NamedUsage& row) { return jobs::hours((row.usage.*sum).value()); };
    };
    accounting::Fields<NamedUsage> fields = {
        {column("", heading),
         [](const NamedUsage& row) { return row.name.empty() ? "(unknown)" : row.name; }},
        {column("", "Jobs", unit::kCount), [](const NamedUsage& row) { return row.usage.jobs; }},
        {column("", "Core-hours", unit::kHours), in_hours(&Usage::core_seconds)}};
    if (whole.gpu_seconds.value() > 0.0)
      fields.push_back({column("", "GPU-hours", unit::kHours), in_hours(&Usage::gpu_seconds)});
    if (whole.is_weighted())
      fields.push_back({column("", "Billing-hours", unit::kHours), in_hours(&Usage::billing_seconds)});
    fields.push_back({column("", "CPU used", unit::kFraction),
                      [](const NamedUsage& row) { return row.usage.cpu.value(); }});
    if (whole.gpu.value())
      fields.push_back({column("", whole.peak_gpu_seconds > 0 ? "GPU peak" : "GPU used", unit::kFraction),
                        [](const NamedUsage& row) { return row.usage.gpu.value(); }});
    if (!whole.cost.exact()) {
      fields.push_back(
          {column("", "Wasted hours", unit::kHours),
           in_hours(whole.is_weighted() ? &Usage::wasted_billing_seconds : &Usage::wasted_core_seconds)});
      return fields;
    }
    fields.push_back(
        {column("", "Cost", unit::kMoney), [](const NamedUsage& row) { return row.usage.cost.exact(); }});
    fields.push_back({column("", "Of it wasted", unit::kMoney),
                      [](const NamedUsage& row) { return row.usage.wasted_cost.exact(); }});
    return fields;
  }

  void write_shares(std::string_view title, std::string_view heading, const std::vector<NamedUsage>& rows,
                    const Usage& whole) {
    const auto fields = share_fields(heading, whole);
    const auto write_row = [&](const NamedUsage& row) {
      out_.write("<tr>");
      for (const auto& field : fields)
        out_.print("<td>{}</td>", html(cell_text(field.cell(row), field.column)));
      out_.write("</tr>\n");
    };
    out_.print("<h2>{0}</h2>\n<div class=\"wide\" tabindex=\"0\"><table aria-label=\"{0}\">\n<thead><tr>",
               title);
    for (const auto& field : fields) out_.print("<th scope=\"col\">{}</th>", field.column.heading);
    out_.write("</tr></thead>\n<tbody>\n");
    std::ranges::for_each(rows, write_row);
    out_.write("</tbody>\n<tfoot>\n");
    write_row({"Total", whole});
    out_.write("</tfoot>\n</table></div>\n");
  }

  void write_footer() {
    out_.write("</main>\n<footer class=\"quiet\">\n");
    paragraph(
        fmt::format("From {} to {}. A job that spans months is divided among them by time. Wasted is all of "
                    "a run that failed, timed out or ran out of memory, and of any other the idle cores and "
                    "GPUs, and memory that was billed and not used.",
                    calendar_.format(all_.month.start, "%Y-%m-%d %H:%M"),
                    calendar_.format(all_.month.end, "%Y-%m-%d %H:%M %Z")));
    if (!site_.signature.empty())
      out_.print("<p style=\"white-space:pre-line\">{}</p>\n", escape_xml(site_.signature));
    out_.write("</footer>\n</html>\n");
  }

  Output& out_;
  const jobs::Site& site_;
  const jobs::Calendar& calendar_;
  const jobs::MonthsStatements& all_;
  const jobs::Statement& statement_;
  const Usage& total_;
};

}  // namespace

void write_page(Output& out, const jobs::Ledger& ledger, const jobs::MonthsStatements& all,
                const jobs::Statement& statement) {
  PageWriter(out, ledger, all, statement).write();
}

bool is_page(std::string_view head) { return is_signed(head, kPageSignature); }

}  // namespace spent::views::statements
