#include <absl/strings/str_split.h>

#include <cstdlib>
#include <random>

#include "formats/load.h"
#include "support/support.h"
#include "terminal/diff/diff_model.h"
#include "terminal/jobs/jobs_model.h"
#include "terminal/program/program_screen.h"

namespace spent::test {
namespace {

using terminal::Canvas;
using terminal::Key;

/// Presses keys at random in a window of changing size, and checks each screen.
class RandomUser final : public terminal::Display {
 public:
  explicit RandomUser(int presses) : left_(presses) {}

  Canvas canvas() override { return {width_, height_}; }

  void show(const Canvas& canvas) override {
    ++screens;
    for (std::size_t index = 0; index < canvas.cells.size(); ++index) {
      const char32_t code = canvas.cells[index].code;
      const bool is_second_half =
          code == 0 && index % canvas.width != 0 && canvas.cells[index - 1].code >= 0x1100;
      if (!is_second_half && (code < ' ' || (code >= 0x7F && code < 0xA0)))
        FAIL() << "a control code in cell " << index;
    }
  }

  Key key() override {
    static const std::vector<std::string> kNames = absl::StrSplit(
        "1 2 3 4 5 6 7 Tab Up Up Down Down Down Left Right Right Enter Enter Enter Esc Esc PgUp PgDn Home "
        "End Space Backspace "
        "Click Click Release WheelDown Resize + + - 0 a d z v s b o ] [ < > * f i H F u u U m M r t c . e p "
        "n N / ? w",
        ' ');
    if (left_-- <= 0) return {"Ctrl-C"};
    const Key key{kNames[below(static_cast<int>(kNames.size()))], below(height_), below(width_)};
    if (key.is("Resize")) {
      const bool tiny = below(3) == 0;
      width_ = 26 + below(tiny ? 12 : 150);
      height_ = 7 + below(tiny ? 5 : 40);
    }
    return key;
  }

  bool run(const std::string& /*command*/, const std::vector<std::string>& /*arguments*/) override {
    return true;
  }

  int screens = 0;

 private:
  int below(int limit) { return static_cast<int>(random_() % limit); }

  std::mt19937 random_{static_cast<unsigned>(testing::GTEST_FLAG(random_seed))};
  int left_;
  int width_ = 80;
  int height_ = 24;
};

/// For a longer search, set SPENT_PRESSES and --gtest_random_seed.
void press_at_random(terminal::Shell& shell) {
  const char* asked = std::getenv("SPENT_PRESSES");
  const int presses = asked == nullptr ? 200 : std::stoi(asked);
  RandomUser user(presses);
  shell.run(user);
  EXPECT_GT(user.screens, presses);
}

std::unique_ptr<terminal::ProfileScreen> screen_of(terminal::Shell& shell,
                                                   const formats::Contents& contents) {
  return std::make_unique<terminal::ProfileScreen>(
      shell, contents, analysis::ProfileRequest(),
      [](const auto& question, const auto& /*request*/) { return question.subject; });
}

TEST(RandomKeys, BreakNoViewOfAProfile) {
  for (const char* file :
       {"rprof/recurse.out", "rprof/name-newline.out", "rprof/toplevel-empty.out",
        "ghc/wordfreq/percent.prof", "ghc/wordfreq/no-ticks.prof", "ghc_runtime/hc.eventlog",
        "futhark/suite-opencl.json", "futhark/lookup-noprofile.json", "interchange/change.pb.gz",
        "interchange/cart.xdebug", "timelines/workers.eventlog", "../../examples/parallel/after"}) {
    SCOPED_TRACE(file);
    terminal::Shell shell;
    shell.add(screen_of(shell, formats::load({file}).front()));
    press_at_random(shell);
  }
}

TEST(RandomKeys, LetNoNameThroughAsAControlCode) {
  terminal::Shell shell;
  shell.add(screen_of(
      shell, load_text("main;\x1b[2J\a;行列の積 5\nmain;e\xcc\x81\xc2\x9b;\xff\xfe 3\n\xcc\x81;行 1\n")));
  press_at_random(shell);
}

TEST(RandomKeys, BreakNoViewOfJobs) {
  for (const char* file :
       {"accounting/sacct-mix.txt", "accounting/torque-edge.log", "recording/recorded.sacct"}) {
    SCOPED_TRACE(file);
    terminal::Shell shell;
    const auto load = [&] { return load_file(file, {.time_zone = "UTC"}); };
    const formats::Contents recording = formats::load({"recording/v1"}).front();
    auto lines = screen_of(shell, recording);
    shell.add(make_jobs_screen(shell, {load(),
                                       {},
                                       false,
                                       load,
                                       [](const auto&... /*question*/) { return ""; },
                                       {{recording, lines.get()}}}));
    shell.add(std::move(lines));
    press_at_random(shell);
  }
}

TEST(RandomKeys, BreakNoViewOfAComparison) {
  for (const auto& [before, after] :
       {std::pair("rprof/sim-plain.out", "rprof/sim-mem-gc-line.out"),
        std::pair("ghc_runtime/hc.hp", "ghc_runtime/hc.hp"),
        std::pair("futhark/lookup-noprofile.json", "futhark/lookup-noprofile.json")}) {
    SCOPED_TRACE(before);
    const analysis::SidePaths paths{{{before}, {after}}};
    const auto compare = [&](const profile::diff::Request& request) {
      return analysis::compare_profiles(paths, {}, request);
    };
    terminal::Shell shell;
    shell.add(make_diff_screen(shell, compare({}),
                               {{before, after}, compare, [](const auto&... /*question*/) { return ""; }},
                               {profile::Grouping::function}));
    press_at_random(shell);
  }
}

TEST(RandomKeys, BreakNoViewOfAProgram) {
  for (const char* file : {"accelerate/relax.acc", "accelerate/twice.acc", "accelerate/oneline.acc"}) {
    SCOPED_TRACE(file);
    terminal::Shell shell;
    shell.add(make_program_screen(shell, load_file(file), {}, {}));
    press_at_random(shell);
  }
}

}  // namespace
}  // namespace spent::test
