#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "support/profiles.h"

namespace spent::test {
namespace {

using testing::HasSubstr;
namespace fs = std::filesystem;

/// A folder "rec" with a manifest that has these members, and a secret beside it.
struct Forged {
  explicit Forged(const std::string& members) {
    scratch.write("secret", "password\n");
    scratch.write("rec/p", "main;f 3\n");
    scratch.write("rec/sources/ok", "code\n");
    scratch.write("rec/recording.json", R"({"format": "spent-recording", )" + members + "}");
  }
  static Forged with(const std::string& profiles, const std::string& sources, const std::string& more = "") {
    return Forged(R"("version": 1, "run": {"exit_status": 0}, "profiles": [)" + profiles +
                  R"(], "sources": {)" + sources + "}" + more);
  }
  fs::path folder() const { return scratch.path() / "rec"; }
  formats::Contents load(bool strict = false) const { return load_file(folder(), {.strict = strict}); }
  std::string refusal(bool strict = false) const {
    return error_of([&] { load(strict); });
  }

  Scratch scratch;
};

TEST(Recording, ReadsVersionOne) {
  const formats::Contents contents = load_file("recording/v1");
  EXPECT_EQ(contents.format, "rprof");
  EXPECT_THAT(contents.warnings, testing::IsEmpty());
  EXPECT_EQ(member(contents.recording, "job_id"), Value("101"));
  EXPECT_EQ(member(contents.recording, "command"), Value(Value::Array{"Rscript", "grow.R"}));
  // From summaryRprof(lines = "show").
  const Costs lines = costs(first_run(contents), "samples", profile::Grouping::line);
  EXPECT_EQ(lines.at("grow.R:3").first, 18);
  EXPECT_EQ(lines.at("grow.R:7").first, 12);
}

TEST(Recording, VersionOneHasTheFiguresOfItsOwnFiles) {
  for (const auto& [folder, file] : {std::pair("v1", "Rprof.out"), std::pair("v1-ghc", "profile.prof"),
                                     std::pair("v1-node", "main.cpuprofile")}) {
    const std::string recording = std::string("recording/") + folder;
    EXPECT_EQ(answer("top -n 0 " + recording)["rows"], answer("top -n 0 " + recording + "/" + file)["rows"]);
    EXPECT_TRUE(answer(recording)["held"].is_null());
  }
  EXPECT_EQ(answer("top --metric heap_peak recording/v1-ghc")["metric"]["total"],
            answer("top recording/v1-ghc/profile.hp")["metric"]["total"]);
}

TEST(Recording, IsInputToEveryProfileCommand) {
  for (const std::string command : {"", "top", "tree", "callers grow", "source", "events",
                                    "export --to folded", "diff recording/v1", "report -o -"}) {
    const Ran ran = shell("spent " + command + " recording/v1");
    EXPECT_EQ(ran.status, 0) << command << ": " << ran.err;
  }
  EXPECT_THAT(shell("spent source recording/v1").out, HasSubstr("out <- c(out, i)"));
}

TEST(Recording, IsFoundInsideAFolderAndNeverOverwritten) {
  const test::Scratch scratch;
  const std::string runs = scratch.path();
  test::shell("cp -r recording/v1 " + runs + "/a; cp -r recording/v1 " + runs + "/b");
  EXPECT_EQ(test::answer("top --merge " + runs)["metric"]["total"],
            Value(2 * *test::answer("top recording/v1")["metric"]["total"].number()));
  EXPECT_THAT(test::shell("cd " + runs + " && spent report a -o a/Rprof.out").err,
              testing::HasSubstr("is an input"));
}

TEST(Recording, RefusesALaterVersion) {
  EXPECT_THAT(Forged(R"("version": 3)").refusal(),
              HasSubstr("version 3, and this spent reads up to version 2"));
  EXPECT_THAT(Forged(R"("version": "1")").refusal(), HasSubstr("expected \"version\": 2"));
}

TEST(Recording, IgnoresKeysThatItDoesNotKnow) {
  EXPECT_EQ(first_run(Forged::with(R"("p")", "", R"(, "later": [1])").load()).metric().total(), 3);
}

TEST(Recording, IsNotMistakenForAnotherProgramsFile) {
  const Scratch scratch;
  scratch.write("recording.json", R"({"title": "a song"})");
  scratch.write("p", "main;f 3\n");
  EXPECT_THAT(load_file(scratch.path()).recording, testing::IsEmpty());
}

TEST(Recording, ReadsNothingOutsideItself) {
  for (const std::string path :
       {"../secret", "sources/../../secret", "/etc/passwd", "/dev/zero", "sources/link", "sources/up/secret",
        "sources/.hidden", "sources", "missing"}) {
    const auto forge = [&](const Forged& forged) {
      fs::create_symlink("../../secret", forged.folder() / "sources/link");
      fs::create_directory_symlink("../..", forged.folder() / "sources/up");
      forged.scratch.write("rec/sources/.hidden", "main;g 1\n");
    };
    const Forged source = Forged::with(R"("p")", R"("a.R": "sources/ok", "b.R": ")" + path + '"');
    forge(source);
    EXPECT_THAT(source.load().saved_sources, testing::ElementsAre(testing::Key("a.R"))) << path;
    EXPECT_THAT(source.refusal(true), HasSubstr("no file inside"));

    const Forged profile = Forged::with('"' + path + '"', "");
    forge(profile);
    EXPECT_THAT(profile.refusal(), HasSubstr("no file inside")) << path;
  }
}

TEST(Recording, ReadsNoSourcesFolderThatIsALink) {
  const Forged forged = Forged::with(R"("p")", R"("a.R": "sources/secret")");
  fs::remove_all(forged.folder() / "sources");
  fs::create_directory_symlink("..", forged.folder() / "sources");
  EXPECT_THAT(forged.load().saved_sources, testing::IsEmpty());
}

TEST(Recording, AddsUpItsProfilesEachOnce) {
  const Forged forged = Forged::with(R"("p", "q", "./p")", "");
  forged.scratch.write("rec/q", "main;g 4\n");
  EXPECT_EQ(answer("top " + forged.folder().native())["metric"]["total"], Value(7));
}

TEST(Recording, JoinsAHeapProfileToTheStacksOrStandsOnItAlone) {
  const Forged forged = Forged::with(R"("p")", "", R"(, "heap": "h")");
  forged.scratch.write(
      "rec/h",
      "JOB \"x\"\nDATE \"d\"\nSAMPLE_UNIT \"seconds\"\nVALUE_UNIT \"bytes\"\n"
      "BEGIN_SAMPLE 0.1\na\t10\nb\t5\nEND_SAMPLE 0.1\nBEGIN_SAMPLE 0.2\nb\t12\nEND_SAMPLE 0.2\n");
  const formats::Contents both = forged.load();
  EXPECT_EQ(first_run(both).metric().total(), 3);
  EXPECT_EQ(first_run(both).metric("heap_peak").total(), 15);
  EXPECT_EQ(costs(first_run(both), "heap_peak").at("b").first, 12);

  forged.scratch.write("rec/p", "");
  EXPECT_EQ(first_run(forged.load()).metric().total(), 15);
}

TEST(Recording, GivesABandTheLineOfTheStackWithItsNumber) {
  const Forged forged = Forged::with(R"("p")", "", R"(, "heap": "h")");
  forged.scratch.write("rec/p", read_file("ghc/wordfreq/exact.prof"));
  forged.scratch.write("rec/h",
                       "JOB \"x\"\nDATE \"d\"\nSAMPLE_UNIT \"seconds\"\nVALUE_UNIT \"bytes\"\n"
                       "BEGIN_SAMPLE 0.1\n(298)fib/main\t10\n(9999)gone\t5\nMAIN\t1\nEND_SAMPLE 0.1\n");
  const formats::Contents both = forged.load();
  EXPECT_EQ(costs(first_run(both), "heap_peak", profile::Grouping::line), (Costs{{"Main.hs:14", {10, 10}}}));
  EXPECT_EQ(first_run(both).metric("heap_peak").total(), 16);

  // Beside each other, bands and stacks stay out of each other's answers.
  const std::string folder = forged.folder();
  EXPECT_EQ(answer("tree " + folder)["nodes"], answer("tree ghc/wordfreq/exact.prof")["nodes"]);
  EXPECT_EQ(answer("tree --metric heap_peak " + folder)["nodes"].array()->size(), 3U);
  EXPECT_EQ(answer("callers fi " + folder)["function"]["name"], Value("fib"));
}

RC_GTEST_PROP(Recording, ADamagedManifestGivesAResultOrAnError, (char byte, bool cut)) {
  std::string text = read_file("recording/v1/recording.json");
  const auto at = *rc::gen::inRange<std::size_t>(0, text.size());
  text[at] = byte;
  const Scratch scratch;
  fs::copy("recording/v1", scratch.path(), fs::copy_options::recursive);
  scratch.write("recording.json", cut ? text.substr(0, at) : text);
  try {
    RC_ASSERT(load_file(scratch.path()).runs != nullptr);
  } catch (const Error& error) {
    RC_ASSERT(std::string_view(error.what()).starts_with(scratch.path().native()));
  }
}

}  // namespace
}  // namespace spent::test
