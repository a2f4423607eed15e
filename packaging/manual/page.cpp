#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include "cli/arguments/parser.h"
#include "cli/help.h"
#include "manual.h"

namespace spent::manual {
namespace {

constexpr std::string_view kTagline = "show where compute went, from the cluster's bill to the line of code";

constexpr std::string_view kCommonSections = R"(.SH EXIT STATUS
.TP
.B 0
Done.
.TP
.B 1
Bad input, or a failure.
.TP
.B 2
Wrong usage.
.TP
.B 3
The gate of \fBspent diff \-\-fail\-over\fR tripped.
.PP
\fBspent record\fR exits as its command did.
.SH ENVIRONMENT
.TP
.B NO_COLOR
Turns colour off. Colour and progress appear only on a terminal.
.TP
.B COLUMNS
The width that tables are fitted to.
.TP
.B TZ
The zone of times that a log writes without one, unless \fB\-\-timezone\fR is given.
.SH FILES
.TP
.IB PREFIX /share/doc/spent/
The full manual: how to produce each input, what each number means, and the JSON keys.
)";

/// A line of text as roff, such that a command copied from the page can be typed.
std::string roff(std::string_view text) {
  return "\\&" + absl::StrReplaceAll(std::string(text), {{"\\", "\\e"},
                                                         {"-", "\\-"},
                                                         {"'", "\\(aq"},
                                                         {"`", "\\(ga"},
                                                         {"~", "\\(ti"},
                                                         {"^", "\\(ha"},
                                                         {"…", "..."}});
}

void write_item(Output& out, std::string_view term, std::string_view text) {
  out.print(".TP\n\\fB{}\\fR\n{}\n", roff(term), roff(text));
}

void write_commands(Output& out, const Topics& all) {
  out.write(".SH COMMANDS\nEach has a page of its own, such as \\fBspent\\-top\\fR(1).\n");
  for (auto topic = all.begin() + 1; topic != all.end(); ++topic) {
    write_item(out, topic->description.name, topic->description.summary);
  }
}

void write_options(Output& out, const cli::Options& options) {
  out.write(".SH OPTIONS\n");
  for (const bool positional : {true, false}) {
    for (const cli::Option& option : options) {
      if (is_positional(option) == positional) write_item(out, option_synopsis(option), option_help(option));
    }
  }
}

}  // namespace

std::string page_name(const Topic& topic) {
  return topic.description.name.empty() ? "spent" : "spent-" + topic.description.name;
}

void write_page(Output& out, const Topic& topic, const Topics& all, std::string_view version) {
  const cli::Description& description = topic.description;
  const bool is_main = description.name.empty();
  out.print(".TH {} 1 \"\" \"spent {}\" \"User Commands\"\n.nh\n.ad l\n",
            absl::AsciiStrToUpper(page_name(topic)), version);
  out.print(".SH NAME\n{} \\- {}\n", page_name(topic), roff(is_main ? kTagline : description.summary));
  out.print(".SH SYNOPSIS\n{}\n", roff(usage_line(description, topic.options)));
  if (is_main) {
    out.print(".br\nspent COMMAND [OPTIONS] ...\n.SH DESCRIPTION\n{}\n", roff(description.summary));
    write_commands(out, all);
  }
  write_options(out, topic.options);
  out.write(".SH EXAMPLES\n.nf\n");
  for (const std::string& example : description.examples) out.print("{}\n", roff(example));
  out.write(".fi\n");
  out.write(is_main ? kCommonSections : ".SH SEE ALSO\n.BR spent (1)\n");
}

}  // namespace spent::manual
