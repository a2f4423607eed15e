#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <set>

#include "base/compression.h"
#include "base/json_reader.h"
#include "base/scan.h"
#include "base/text.h"
#include "formats/registry.h"
#include "jobs/ledger.h"
#include "profile/profile.h"
#include "program/analysis.h"
#include "samples.h"
#include "support/profiles.h"

// Files as people save and name them.
namespace spent::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// What was read, as text that can be compared.
std::string digest(const formats::Contents& contents) {
  std::string text = contents.format + "\n";
  if (contents.runs) {
    for (const profile::Profile& run : contents.runs->profiles) text += testing::PrintToString(costs(run));
  } else if (contents.jobs) {
    for (std::size_t index = 0; index < contents.jobs->size(); ++index) {
      const jobs::Job& job = (*contents.jobs)[index];
      text += fmt::format("{} {} {} {} {}\n", contents.jobs->id_of(job), contents.jobs->text(job.name),
                          job.core_seconds().value_or(-1), job.cpu_efficiency().value_or(-1),
                          job.mem_efficiency().value_or(-1));
    }
  } else {
    const program::Analysis analysis(*contents.program, {}, "input");
    text += testing::PrintToString(analysis.counts.array_operations) +
            testing::PrintToString(analysis.counts.primitives);
  }
  return text;
}

std::string printed_by(const std::string& command, const std::string& text) {
  const Scratch scratch;
  const Ran ran = shell(command + " < " + scratch.write("in", text));
  EXPECT_EQ(ran.status, 0) << ran.err;
  return ran.out;
}

std::map<std::string, std::string> ways_to_save(const std::string& text) {
  const auto replacing = [&](const char* from, const char* to) {
    return absl::StrReplaceAll(text, {{from, to}});
  };
  std::map<std::string, std::string> ways = {
      {"CR LF", replacing("\n", "\r\n")},
      {"BOM", "\xef\xbb\xbf" + text},
      {"UTF-16", printed_by("iconv -f UTF-8 -t UTF-16", replacing("\n", "\r\n"))},
      {"blank lines and trailing spaces", "\n" + replacing("\n", "  \n\n")},
      {"banner", "Last login: Mon Mar  2 09:14:01 2026\nWelcome to heron\n\n$ cd run; cat out\n" + text},
      {"a space for a tab", replacing("\t", " ")},
      {"expanded tabs", printed_by("expand", text)},
      {"gzip", gzip(text)}};
  if (text.starts_with('{')) {
    ways["pretty JSON"] = printed_by("python3 -m json.tool", text);
    ways["sorted JSON"] = printed_by("python3 -m json.tool --tab --sort-keys", text);
  }
  return ways;
}

TEST(Ordinary, EveryTextFormatHasASample) {
  std::set<std::string_view> others;
  for (const formats::Format& format : formats::all_formats()) others.insert(format.name);
  for (const Sample& sample : text_samples()) others.erase(sample.format);
  EXPECT_THAT(others, testing::ElementsAre("ghc-eventlog", "pprof", "pstats"));
}

TEST(Ordinary, HowAFileWasSavedChangesNothing) {
  for (const auto& [format, text] : text_samples()) {
    const formats::Contents clean = load_text(text);
    ASSERT_EQ(clean.format, format);
    for (const auto& [way, saved] : ways_to_save(text)) {
      SCOPED_TRACE(testing::Message() << format << ", " << way);
      const formats::Contents contents = load_text(saved);
      EXPECT_EQ(digest(contents), digest(clean));
      EXPECT_EQ(contents.warnings.size(), clean.warnings.size());
    }
  }
}

TEST(Ordinary, WithoutAFinalNewlineNothingIsLostInSilence) {
  for (const auto& [format, text] : text_samples()) {
    const formats::Contents contents = load_text(text.substr(0, text.find_last_not_of('\n') + 1));
    // R ends every record, and a cut stack would pass for a whole one.
    if (format.starts_with("rprof")) {
      EXPECT_THAT(contents.warnings.at(0).text, HasSubstr("truncated"));
    } else {
      EXPECT_EQ(digest(contents), digest(load_text(text))) << format;
    }
  }
}

TEST(Ordinary, Latin1NamesBecomeUtf8) {
  for (const char* text :
       {"sample.interval=1\n\"gr\xf6\xdf\" \n", "main;gr\xf6\xdf 1\n", "events: Ir\nfn=gr\xf6\xdf\n1 1\n",
        "a 1 1.0: 1 cycles:\n\t1 gr\xf6\xdf (a)\n", "JobID|Elapsed|JobName\n1|00:01|gr\xf6\xdf\n",
        "03/01/2026 01:00:00;E;1;user=a jobname=gr\xf6\xdf start=1 end=2 Exit_status=0\n",
        "{\"events\": [{\"name\": \"gr\xf6\xdf\", \"duration\": 1}]}"}) {
    const formats::Contents contents = load_text(text);
    if (contents.jobs) {
      EXPECT_EQ(contents.jobs->text((*contents.jobs)[0].name), "größ") << text;
    } else {
      EXPECT_TRUE(costs(first_run(contents)).contains("größ")) << text;
    }
  }
}

TEST(Ordinary, WhatOnlyHoldsAnInputIsNamed) {
  const std::string archive = "tar -czf - -C rprof sim-plain.out names.out --format ";
  for (const char* kind : {"gnu", "posix"})
    EXPECT_THAT(refusal_of(shell(archive + kind).out), HasSubstr("a tar archive; unpack it"));
  EXPECT_THAT(refusal_of("PK\3\4xl/workbook.xml"), HasSubstr("save the sheet as CSV"));
  EXPECT_THAT(refusal_of("PERFILE2h"), HasSubstr("perf script"));
  EXPECT_THAT(shell("spent \"$BASH\"").err, HasSubstr("a program; spent record"));
}

TEST(Ordinary, OddNamesOfFilesAndFoldersWork) {
  for (const std::string name : {"two words", "it's \"$HOME\" `id`;*", "-n", "größe 時間", "gr\xf6\xdf",
                                 "a\nb\x1b[2J", "{0}%s\\", "<b>.gz"}) {
    SCOPED_TRACE(name);
    const Scratch scratch;
    scratch.write(name + "/a.R", "hot_line()\n");
    scratch.write(name + "/" + name, "line profiling: sample.interval=1\n#File 1: a.R\n1#1 \"f\" \n");
    scratch.write("logs/" + name + "/" + name, "JobID|Elapsed|NCPUS\n1|01:00:00|2\n");
    const auto run = [&](const std::string& words) {
      const Ran ran =
          shell(fmt::format("cd {}; n={}; spent {}", scratch.path().native(), shell_word(name), words));
      EXPECT_EQ(ran.status, 0) << words << ran.err;
      EXPECT_TRUE(is_utf8(ran.out + ran.err) && !contains(ran.out + ran.err, "\x1b")) << words << ran.out;
      return ran.out;
    };
    EXPECT_THAT(run(R"(-- "$n/$n")"), HasSubstr("hot_line()"));
    EXPECT_EQ(parse_json(run(R"(--format json -- "$n/$n")"))["format"], Value("rprof"));
    EXPECT_THAT(run(R"(jobs "logs/$n")"), AllOf(HasSubstr("2.00 core-hours"), HasSubstr("--advise")));
    run(R"(report -o "logs/$n.html" -- "$n/$n" "logs/$n")");
    EXPECT_THAT(read_file(scratch.path() / "logs" / (name + ".html")), testing::EndsWith("</html>\n"));
  }
}

}  // namespace
}  // namespace spent::test
