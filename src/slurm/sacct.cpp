#include "slurm/sacct.h"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/diagnostics.h"
#include "base/lines.h"
#include "base/remedy.h"
#include "base/scan.h"
#include "formats/accounting/sacct.h"
#include "jobs/calendar.h"
#include "slurm/command.h"

namespace spent::slurm {
namespace {

/// sacct escapes nothing, so it is given a delimiter that nobody types.
constexpr char kUnitSeparator = '\x1f';

std::vector<std::string> wanted_fields(bool with_command_lines) {
  std::string_view usual = formats::accounting::kSacctCommand;
  std::vector<std::string> fields = absl::StrSplit(std::string(take_last_word(usual)), ',');
  // Far from the name, so that a delimiter in that cannot be taken for one of theirs.
  const auto early = fields.insert(std::ranges::find(fields, "State"), {"Comment", "AdminComment"});
  if (with_command_lines) fields.insert(early, "SubmitLine");
  fields.insert(std::ranges::find(fields, "NodeList"), {"DerivedExitCode", "ConsumedEnergyRaw"});
  return fields;
}

/// Any other line is the rest of a value.
bool starts_row(std::string_view text) {
  return text.empty() || take_line(text).find(kUnitSeparator) != std::string_view::npos;
}

std::string one_row_a_line(std::string text) {
  const std::string_view header = std::string_view(text).substr(0, text.find('\n'));
  const auto last_column = std::ranges::count(header, kUnitSeparator);
  if (last_column == 0) return text;
  std::ptrdiff_t column = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    char& c = text[at];
    if (c == kUnitSeparator) {
      c = column++ < last_column ? '|' : ' ';
    } else if (c == '\n' && column >= last_column && starts_row(std::string_view(text).substr(at + 1))) {
      column = 0;
    } else if (c == '\n' || c == '\r' || (c == '|' && column < last_column)) {
      c = ' ';
    }
  }
  return text;
}

[[noreturn]] void explain(const Reply& reply) {
  if (reply.end == Reply::End::not_installed)
    throw NoSlurm(with_remedy("there is no sacct on the PATH, so Slurm cannot be asked", Remedy::name_dump));
  const std::string cause = "sacct failed: " + reply.complaint;
  if (contains(reply.complaint, "date range")) throw Error(with_remedy(cause, Remedy::shorten_period));
  if (contains(reply.complaint, "Invalid") || contains(reply.complaint, "Bad job")) throw Error(cause);
  if (contains(reply.complaint, "storage is disabled"))
    throw Error(cause +
                "; this cluster keeps no history of jobs, which its administrator can change with slurmdbd");
  if (contains(reply.complaint, "configuration source"))
    throw NoSlurm(with_remedy("sacct is installed, but finds no Slurm cluster here: " + reply.complaint,
                              Remedy::name_dump));
  throw Error(with_remedy(cause + ". Slurm's database may be down", Remedy::retry_or_name_dump));
}

}  // namespace

std::vector<std::string> period_options(jobs::Span span) {
  const jobs::Calendar utc("UTC");
  // sacct takes a time of 0 for none.
  const auto stamp = [&](jobs::Instant time) {
    return utc.format(std::max<jobs::Instant>(time, 1), "%Y-%m-%dT%H:%M:%S");
  };
  return {"--starttime=" + stamp(span.start), "--endtime=" + stamp(span.end)};
}

std::string ask_sacct(const SacctQuery& query) {
  for (std::vector<std::string> fields = wanted_fields(query.with_command_lines);;) {
    std::vector<std::string> command = {"sacct", "--duplicates", "--parsable2", "--noconvert",
                                        std::string("--delimiter=") + kUnitSeparator};
    add_list(command, "--format=", fields);
    command.insert(command.end(), query.options.begin(), query.options.end());
    Reply reply = ask(command, query.patience);
    // Some versions report a lost connection, and exit as if the answer were whole.
    if (reply.ok() && !contains(reply.complaint, "onnection") && !reply.out.empty())
      return one_row_a_line(std::move(reply.out));
    if (reply.complaint.empty()) reply.complaint = "it wrote nothing";
    // An older Slurm lacks some.
    const auto is_refused = [&](const std::string& field) {
      return contains(reply.complaint, fmt::format("Invalid field requested: \"{}\"", field));
    };
    if (std::erase_if(fields, is_refused) == 0) explain(reply);
  }
}

std::string stored_script(const std::string& job_id) {
  const Reply reply = ask({"sacct", "--batch-script", "--jobs=" + job_id});
  // Each comes under a title and a rule, and with one more line end.
  std::string_view script = reply.out;
  if (!reply.ok() || !take_line(script).starts_with("Batch Script for")) return {};
  take_line(script);
  script = script.substr(0, script.find("\nBatch Script for "));
  if (script.ends_with("\n\n")) script.remove_suffix(1);
  return script.starts_with("#!") ? std::string(script) : "";
}

}  // namespace spent::slurm
