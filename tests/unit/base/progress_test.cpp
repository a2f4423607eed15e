#include "base/progress.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "support/support.h"

namespace spent {
namespace {

class ProgressOnTerminal : public testing::Test {
 protected:
  ProgressOnTerminal() {
    setenv("TERM", "xterm", 1);
    EXPECT_EQ(unlockpt(screen_), 0);
    terminal_ = open(ptsname(screen_), O_WRONLY | O_NOCTTY);
    show_progress_on(terminal_);
  }
  ~ProgressOnTerminal() override {
    show_progress_on(-1);
    close(terminal_);
    close(screen_);
  }

  /// Of three days, the first, in work that began at `started`.
  std::string shown(Progress::Clock::time_point started = {}) const {
    {
      Progress progress("fetching", started);
      progress.expect(3, "day");
      progress.step();
    }
    EXPECT_EQ(write(terminal_, "$", 1), 1);
    std::string text;
    for (char c = 0; read(screen_, &c, 1) == 1 && c != '$';) text += c;
    return text;
  }

  int screen_ = posix_openpt(O_RDWR | O_NOCTTY);
  int terminal_ = -1;
};

TEST_F(ProgressOnTerminal, ShowsAndIsWiped) {
  EXPECT_EQ(shown(), "\rfetching: 1 of 3 days (33%)\x1b[K\r\x1b[K");
}

TEST_F(ProgressOnTerminal, ShortWorkShowsNothing) {
  EXPECT_EQ(shown(Progress::Clock::now() + std::chrono::hours(1)), "");
}

TEST_F(ProgressOnTerminal, NothingShowsUnlessTheProgramAsks) {
  show_progress_on(-1);
  EXPECT_EQ(shown(), "");
}

TEST_F(ProgressOnTerminal, ADumbTerminalShowsNothing) {
  setenv("TERM", "dumb", 1);
  show_progress_on(terminal_);
  EXPECT_EQ(shown(), "");
}

TEST_F(ProgressOnTerminal, TheLineNeverWraps) {
  const winsize narrow{.ws_col = 12};
  ASSERT_EQ(ioctl(terminal_, TIOCSWINSZ, &narrow), 0);
  EXPECT_EQ(shown(), "\rfetching: …\x1b[K\r\x1b[K");
}

TEST_F(ProgressOnTerminal, APipeGetsNothing) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  show_progress_on(ends[1]);
  shown();
  close(ends[1]);
  char c = 0;
  EXPECT_EQ(read(ends[0], &c, 1), 0);
  close(ends[0]);
}

TEST(Progress, CountsTheBytesOfOneFileAfterAnother) {
  Progress progress("reading");
  const Input::Progress tell = progress.of_files();
  tell(100, 400);
  EXPECT_EQ(progress.text(), "reading: 100 B of 400 B (25%)");
  tell(400, 400);
  tell(500, 500);
  EXPECT_EQ(progress.text(), "reading: 900 B");
  progress.expect(2, "task");
  progress.step();
  EXPECT_EQ(progress.text(), "reading: 1 of 2 tasks (50%), 900 B");
}

}  // namespace
}  // namespace spent
