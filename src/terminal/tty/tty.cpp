#include "terminal/tty/tty.h"

#include <fmt/core.h>
#include <langinfo.h>
#include <poll.h>
#include <unistd.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <clocale>
#include <cstdlib>
#include <cwchar>
#include <optional>

#include "base/diagnostics.h"
#include "base/environment.h"
#include "base/scan.h"
#include "base/text.h"
#include "base/user_program.h"
#include "terminal/tty/ascii.h"
#include "terminal/tty/descriptions.h"
#include "terminal/tty/rescue.h"

// Otherwise erase, move and clear are macros.
#define NCURSES_NOMACROS
#include <curses.h>
#include <termcap.h>

namespace spent::terminal {
namespace {

constexpr short kOwnColour = -1;

/// A paint on terminals of 256, 8 and no colours. Text is in middle tones, and what has a background has
/// its own ink too, so all read on light and on dark.
struct Colours {
  std::array<short, 2> rich;
  std::array<short, 2> basic;
  attr_t without;
};
constexpr std::array<Colours, static_cast<std::size_t>(Paint::much_less) + 1> kColours{{
    {{kOwnColour, kOwnColour}, {kOwnColour, kOwnColour}, A_NORMAL},
    {{244, kOwnColour}, {kOwnColour, kOwnColour}, A_DIM},
    {{32, kOwnColour}, {COLOR_CYAN, kOwnColour}, A_NORMAL},
    {{35, kOwnColour}, {COLOR_GREEN, kOwnColour}, A_NORMAL},
    {{166, kOwnColour}, {COLOR_MAGENTA, kOwnColour}, A_NORMAL},
    {{197, kOwnColour}, {COLOR_RED, kOwnColour}, A_BOLD},
    {{255, 239}, {COLOR_BLACK, COLOR_WHITE}, A_REVERSE},
    {{231, 25}, {COLOR_WHITE, COLOR_BLUE}, A_REVERSE},
    {{16, 213}, {COLOR_BLACK, COLOR_MAGENTA}, A_BOLD | A_UNDERLINE},
    {{16, 215}, {COLOR_BLACK, COLOR_YELLOW}, A_UNDERLINE},
    {{16, 221}, {COLOR_BLACK, COLOR_YELLOW}, A_UNDERLINE},
    {{16, 216}, {COLOR_BLACK, COLOR_YELLOW}, A_UNDERLINE},
    {{16, 222}, {COLOR_BLACK, COLOR_YELLOW}, A_UNDERLINE},
    {{16, 151}, {COLOR_BLACK, COLOR_GREEN}, A_UNDERLINE},
    {{16, 187}, {COLOR_BLACK, COLOR_GREEN}, A_UNDERLINE},
    {{16, 153}, {COLOR_BLACK, COLOR_CYAN}, A_UNDERLINE},
    {{16, 251}, {COLOR_BLACK, COLOR_WHITE}, A_UNDERLINE},
    {{16, 217}, {COLOR_BLACK, COLOR_YELLOW}, A_UNDERLINE},
    {{16, 203}, {COLOR_WHITE, COLOR_RED}, A_BOLD | A_UNDERLINE},
    {{16, 153}, {COLOR_BLACK, COLOR_CYAN}, A_UNDERLINE},
    {{16, 75}, {COLOR_BLACK, COLOR_GREEN}, A_UNDERLINE},
}};

/// SSH passes on the name of a locale that the machine may lack, and the name still says what the terminal
/// is.
bool start_locale() {
  const std::string name = variable("LC_ALL", variable("LC_CTYPE", variable("LANG")));
  const bool named = contains(name, "UTF-8") || contains(name, "utf8") || contains(name, "utf-8");
  if (std::setlocale(LC_CTYPE, named ? "C.UTF-8" : "") == nullptr) std::setlocale(LC_CTYPE, "");
  return std::string_view(nl_langinfo(CODESET)) == "UTF-8";
}

/// The built-in description that is nearest to a terminal's name. Most others imitate xterm.
const Description& nearest_description(std::string_view name) {
  const auto all = built_in_descriptions();
  const std::string_view wanted = name.starts_with("tmux") || name.starts_with("screen") ? "screen-256color"
                                  : name.starts_with("vt")                               ? "vt100"
                                  : name.starts_with("linux")                            ? "linux"
                                                                                         : "xterm-256color";
  for (const std::string_view each : {name, wanted}) {
    const auto found =
        std::ranges::find_if(all, [&](const Description& known) { return known.name == each; });
    if (found != all.end()) return *found;
  }
  return all.front();
}

SCREEN* start_curses(FILE* keyboard) {
  // These would stop it from following the window.
  unsetenv("LINES");
  unsetenv("COLUMNS");
  if (SCREEN* screen = newterm(nullptr, stdout, keyboard)) return screen;
  const std::string name = variable("TERM");
  const std::optional<std::string> folder = variable_if_set("TERMINFO");
  const Description& description = nearest_description(name);
  setenv("TERMINFO", description.entry, 1);
  SCREEN* screen = newterm(description.name, stdout, keyboard);
  folder ? setenv("TERMINFO", folder->c_str(), 1) : unsetenv("TERMINFO");
  if (screen == nullptr) throw Error("the terminal " + excerpt(name) + " is not known; set TERM to xterm");
  return screen;
}

std::string capability(const char* name) {
  static std::string collected;
  collected.clear();
  if (const char* codes = tigetstr(name))
    tputs(codes, 1, [](int byte) { return collected.push_back(static_cast<char>(byte)), byte; });
  return collected;
}

std::string name_of_function_key(wint_t code) {
  constexpr std::array<std::pair<wint_t, const char*>, 13> kNames{{{KEY_UP, "Up"},
                                                                   {KEY_DOWN, "Down"},
                                                                   {KEY_LEFT, "Left"},
                                                                   {KEY_RIGHT, "Right"},
                                                                   {KEY_PPAGE, "PgUp"},
                                                                   {KEY_NPAGE, "PgDn"},
                                                                   {KEY_HOME, "Home"},
                                                                   {KEY_END, "End"},
                                                                   {KEY_ENTER, "Enter"},
                                                                   {KEY_BTAB, "Shift-Tab"},
                                                                   {KEY_BACKSPACE, "Backspace"},
                                                                   {KEY_F(1), "F1"},
                                                                   {KEY_RESIZE, "Resize"}}};
  const auto* found = std::ranges::find_if(kNames, [&](const auto& each) { return each.first == code; });
  return found == kNames.end() ? "" : found->second;
}

std::string name_of_character(wint_t code) {
  if (code == '\n' || code == '\r') return "Enter";
  if (code == '\t') return "Tab";
  if (code == ' ') return "Space";
  if (code == 0x1B) return "Esc";
  if (code == '\b' || code == 0x7F) return "Backspace";
  if (code < ' ') return fmt::format("Ctrl-{}", static_cast<char>('@' + code));
  std::array<utf8proc_uint8_t, 4> bytes{};
  return {bytes.begin(),
          bytes.begin() + utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes.data())};
}

class Tty final : public Display {
 public:
  Tty() : keyboard_(std::fopen("/dev/tty", "re"), &std::fclose), utf8_(start_locale()) {
    termios modes{};
    tcgetattr(STDOUT_FILENO, &modes);
    screen_ = start_curses(keyboard());
    if (capability("cup").empty()) {
      close();
      throw Error("this terminal cannot move its cursor");
    }
    cbreak();
    noecho();
    keypad(stdscr, true);
    // What PuTTY and terminal multiplexers send, whatever TERM says.
    for (const auto& [codes, key] : {std::pair("\x1b[1~", KEY_HOME), std::pair("\x1b[4~", KEY_END),
                                     std::pair("\x1b[H", KEY_HOME), std::pair("\x1b[F", KEY_END)})
      define_key(codes, key);
    typeahead(-1);
    set_escdelay(30);
    curs_set(0);
    mouseinterval(0);
    const bool mouse =
        mousemask(BUTTON1_PRESSED | BUTTON1_RELEASED | BUTTON4_PRESSED | BUTTON5_PRESSED, nullptr) != 0;
    start_colours();
    rescue_.emplace((mouse ? "\x1b[?1006;1000l" : "") + capability("sgr0") + capability("cnorm") +
                        capability("rmkx") + "\r\n" + capability("rmcup"),
                    modes);
  }
  ~Tty() override { close(); }

  Canvas canvas() override { return {std::max(COLS, 0), std::max(LINES, 0)}; }

  void show(const Canvas& canvas) override {
    const bool same_size = canvas.width == shown_.width && canvas.height == shown_.height;
    for (int row = 0; row < canvas.height; ++row) {
      const auto cells_of = [row](const Canvas& each) {
        return std::span(each.cells).subspan(static_cast<std::size_t>(row) * each.width, each.width);
      };
      if (same_size && std::ranges::equal(cells_of(canvas), cells_of(shown_))) continue;
      for (int column = 0; column < canvas.width; ++column) show_cell(canvas, row, column);
    }
    shown_ = canvas;
    // ncurses ignores Ctrl-Z while it draws, unless that is kept waiting.
    sigset_t stop;
    sigset_t before;
    sigemptyset(&stop);
    sigaddset(&stop, SIGTSTP);
    pthread_sigmask(SIG_BLOCK, &stop, &before);
    refresh();
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
  }

  void spoil() override { clearok(curscr, true); }

  Key key() override {
    for (;;) {
      wint_t code = 0;
      const int kind = get_wch(&code);
      if (kind == ERR && has_hung_up()) return {"Ctrl-C"};
      if (kind == ERR) continue;
      if (kind == OK && code == '\f') {
        spoil();
        return {"Resize"};
      }
      if (kind == OK && code == 0x1B && skip_unknown_sequence()) continue;
      Key key = kind == OK          ? Key{name_of_character(code)}
                : code == KEY_MOUSE ? mouse()
                                    : Key{name_of_function_key(code)};
      if (key.is("Resize")) shown_ = {0, 0};
      if (!key.name.empty()) return key;
    }
  }

  bool run(const std::string& command, const std::vector<std::string>& arguments) override {
    // ncurses would take the screen back when both are continued after a Ctrl-Z.
    struct sigaction stop {};
    struct sigaction plain {};
    endwin();
    sigaction(SIGTSTP, &plain, &stop);
    const std::unique_ptr<struct sigaction, void (*)(struct sigaction*)> restore(
        &stop, [](struct sigaction* earlier) { sigaction(SIGTSTP, earlier, nullptr); });
    return UserProgram(command, arguments, fileno(keyboard())).wait();
  }

 private:
  using Clock = std::chrono::steady_clock;

  FILE* keyboard() const { return isatty(STDIN_FILENO) == 1 || !keyboard_ ? stdin : keyboard_.get(); }

  void close() {
    endwin();
    rescue_.reset();
    delscreen(screen_);
  }

  bool has_hung_up() const {
    pollfd keys{fileno(keyboard()), POLLIN, 0};
    return isatty(keys.fd) != 1 || (poll(&keys, 1, 0) > 0 && (keys.revents & (POLLHUP | POLLERR)) != 0);
  }

  /// The letters of a key that the terminal's description lacks must not act as keys.
  static bool skip_unknown_sequence() {
    nodelay(stdscr, true);
    int next = getch();
    const bool is_sequence = next == '[' || next == 'O';
    if (!is_sequence && next != ERR) ungetch(next);
    while (is_sequence && (next = getch()) != ERR && next < '@') {
    }
    nodelay(stdscr, false);
    return is_sequence;
  }

  void start_colours() {
    if (!variable("NO_COLOR").empty() || !has_colors() || start_color() == ERR ||
        use_default_colors() == ERR || COLORS < 8 || COLOR_PAIRS <= static_cast<int>(kColours.size()))
      return;
    // A terminal of direct colours takes a number for red, green and blue.
    colours_ = COLORS == 256 ? 256 : 8;
    for (std::size_t paint = 1; paint < kColours.size(); ++paint) {
      const auto [ink, paper] = colours_ == 256 ? kColours[paint].rich : kColours[paint].basic;
      init_pair(static_cast<short>(paint), ink, paper);
    }
  }

  void show_cell(const Canvas& canvas, int row, int column) const {
    const Cell& cell = canvas.at(row, column);
    if (cell.code == 0) return;
    const auto paint = static_cast<std::size_t>(cell.paint);
    const bool uncoloured = colours_ == 0 || (colours_ == 8 && cell.paint == Paint::dim);
    const attr_t attributes =
        (uncoloured ? kColours[paint].without : A_NORMAL) | (cell.bold ? A_BOLD : A_NORMAL);
    const int width = column + 1 < canvas.width && canvas.at(row, column + 1).code == 0 ? 2 : 1;
    std::array<wchar_t, 3> text{static_cast<wchar_t>(cell.code), static_cast<wchar_t>(cell.accent)};
    const bool as_it_is = cell.code < 0x7F || (utf8_ && wcwidth(text[0]) == width);
    if (!as_it_is) text[0] = static_cast<unsigned char>(ascii_for(cell.code));
    if (text[1] != 0 && (!utf8_ || wcwidth(text[1]) != 0)) text[1] = 0;
    cchar_t character{};
    setcchar(&character, text.data(), attributes, static_cast<short>(uncoloured ? 0 : paint), nullptr);
    for (int part = 0; part < (as_it_is ? 1 : width); ++part) mvadd_wch(row, column + part, &character);
  }

  Key mouse() {
    constexpr std::chrono::milliseconds kDoubleClick{400};
    MEVENT event{};
    if (getmouse(&event) != OK) return {};
    Key key{(event.bstate & BUTTON1_PRESSED) != 0    ? "Click"
            : (event.bstate & BUTTON1_RELEASED) != 0 ? "Release"
            : (event.bstate & BUTTON4_PRESSED) != 0  ? "WheelUp"
            : (event.bstate & BUTTON5_PRESSED) != 0  ? "WheelDown"
                                                     : "",
            event.y, event.x};
    if (!key.is("Click")) return key;
    const bool again =
        key.row == click_.row && key.column == click_.column && Clock::now() - clicked_ < kDoubleClick;
    click_ = key;
    clicked_ = again ? Clock::time_point() : Clock::now();
    return again ? Key{"Enter"} : key;
  }

  std::unique_ptr<FILE, int (*)(FILE*)> keyboard_;
  bool utf8_;
  SCREEN* screen_ = nullptr;
  Canvas shown_{0, 0};  ///< What ncurses holds.
  int colours_ = 0;
  std::optional<Rescue> rescue_;
  Key click_;
  Clock::time_point clicked_;
};

}  // namespace

std::string lack_of_terminal() {
  if (isatty(STDOUT_FILENO) != 1) return "standard output is not a terminal";
  const std::string name = variable("TERM");
  if (name.empty() || name == "dumb") return "TERM names no terminal that can draw";
  if (isatty(STDIN_FILENO) != 1 && tcgetpgrp(STDOUT_FILENO) < 0)
    return "there is no terminal to read keys from";
  return "";
}

std::unique_ptr<Display> open_terminal() { return std::make_unique<Tty>(); }

}  // namespace spent::terminal
