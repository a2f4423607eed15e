#include "terminal/ui/shell.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/diagnostics.h"
#include "base/environment.h"
#include "base/text.h"
#include "terminal/ui/help.h"

namespace spent::terminal {
namespace {

constexpr int kLeastWidth = 30;
constexpr int kLeastHeight = 8;
constexpr int kTabRow = 1;

bool act_on(const Bindings& bindings, const Key& key) {
  const auto found =
      std::ranges::find_if(bindings, [&](const Binding& each) { return each.action && key.is(each.keys); });
  if (found != bindings.end()) found->action();
  return found != bindings.end();
}

std::string on_one_line(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  return text;
}

}  // namespace

std::vector<std::string> Shell::run(Display& display) {
  display_ = &display;
  if (trail_.empty()) trail_.push_back(screens_.at(0).get());
  while (!done_) {
    draw();
    const Key key = display_->key();
    try {
      handle(key);
    } catch (const Error& error) {
      message_ = {on_one_line(error.what()), Paint::bad};
    }
  }
  return commands_;
}

void Shell::visit(Screen& screen) {
  std::erase(trail_, &screen);
  trail_.push_back(&screen);
}

void Shell::announce(const std::string& work) {
  const Area row = Area(shown_).rows_from(shown_.height - 1);
  row.clear();
  row.put(0, 1, Span{work + "…", Paint::warning});
  display_->show(shown_);
}

void Shell::choose(std::string title, std::vector<Choice> choices) {
  open(std::make_unique<Menu>(std::move(title), std::move(choices)));
}

void Shell::edit(const std::string& path, std::size_t line) {
  const std::string editor = variable("VISUAL", variable("EDITOR", "vi"));
  // In full, so that it cannot be taken for an option.
  const std::string file = std::filesystem::absolute(path);
  const std::string_view program = base_name(std::string_view(editor).substr(0, editor.find(' ')));
  std::vector arguments{fmt::format("+{}", line), file};
  if (program == "code" || program == "codium") arguments = {"-g", fmt::format("{}:{}", file, line)};
  if (program == "subl" || program == "hx" || program == "zed")
    arguments = {fmt::format("{}:{}", file, line)};
  try {
    if (!display_->run(editor, arguments)) say(excerpt(editor) + " ended with an error");
  } catch (const Error& error) {
    throw Error(std::string(error.what()) + "; set EDITOR to your editor");
  }
}

Bindings Shell::bindings() {
  Screen& shown = screen();
  const std::size_t tabs = shown.tabs.size();
  Bindings all{{"Tab", "", "the next pane; Shift-Tab the one before",
                [&shown, tabs] { shown.turn_to((shown.current + 1) % tabs); }},
               {"Shift-Tab", "", "", [&shown, tabs] { shown.turn_to((shown.current + tabs - 1) % tabs); }},
               {"/", "search", "search for text or a /regex/", [this] { ask_search(); }},
               {"n", "", "the next match; N the one before", [this] { find(Step::next); }},
               {"N", "", "", [this] { find(Step::previous); }},
               {"p", "", "print the command for this view", [this] { show_command(); }},
               {"? F1", "", "this help", [this] { show_help(); }},
               {"q", "", "quit", [this] { done_ = true; }}};
  if (screens_.size() > 1)
    all.insert(all.begin(), {"w", "inputs", "switch to another input", [this] { choose_input(); }});
  if (!shown.jumps.empty()) {
    all.insert(all.begin(), {"Esc Backspace", "back", "back to the pane before", [&shown] {
                               shown.current = shown.jumps.back();
                               shown.jumps.pop_back();
                             }});
  } else if (trail_.size() > 1) {
    all.insert(all.begin(), {"Esc Backspace", "back", "back to " + trail_.end()[-2]->name(),
                             [this] { trail_.pop_back(); }});
  }
  for (std::size_t tab = 0; tab < tabs; ++tab)
    all.push_back({std::to_string(tab + 1), "", "", [&shown, tab] { shown.turn_to(tab); }});
  return all;
}

void Shell::handle(const Key& key) {
  if (key.is("Ctrl-C")) done_ = true;
  if (key.is("Ctrl-C Resize")) return;
  if (!key.is("Release")) message_ = {};
  if (const std::shared_ptr<Dialog> dialog = dialog_) {
    // Its action may open another, or throw.
    dialog_.reset();
    dialog->handle(key);
    if (!dialog->closed) dialog_ = dialog;
  } else if (key.is("Esc") && !screen().search.empty()) {
    screen().search = {};
  } else if (key.is("Click") && key.row == kTabRow) {
    click(key);
  } else if (!(pane_is_drawn_ && (act_on(screen().pane().bindings(), key) || screen().pane().handle(key))) &&
             !act_on(screen().bindings(), key)) {
    act_on(bindings(), key);
  }
}

void Shell::click(const Key& key) {
  const auto tab = std::ranges::upper_bound(tab_ends_, key.column);
  if (tab != tab_ends_.end()) screen().turn_to(tab - tab_ends_.begin());
}

void Shell::find(Step step) {
  if (screen().search.empty()) return say("Nothing is searched for; / starts a search.");
  if (pane_is_drawn_ && !screen().pane().find(screen().search, step))
    say("Nothing here matches " + excerpt(screen().search.text()) + ".");
}

void Shell::ask_search() {
  open(std::make_unique<Prompt>(
      "/", "", [this](const std::string& text) { text.empty() ? void() : find(Step::here); },
      [this](const std::string& text) {
        screen().search = Search(text);
        if (!text.empty() && pane_is_drawn_) screen().pane().find(screen().search, Step::here);
      }));
}

void Shell::choose_input() {
  std::vector<Choice> choices;
  choices.reserve(screens_.size());
  for (const std::unique_ptr<Screen>& each : screens_)
    choices.push_back({each->name(), "", [this, &each] { trail_ = {each.get()}; }, each.get() == &screen()});
  choose("Inputs", std::move(choices));
}

void Shell::show_command() {
  if (!pane_is_drawn_) return;
  const std::string command = visible(screen().pane().command());
  if (std::ranges::count(commands_, command) == 0) commands_.push_back(command);
  open(std::make_unique<Notice>("The command for this view; it is printed again when you quit",
                                [command](int width) {
                                  Lines lines;
                                  for (const std::string& line : wrap(command, width))
                                    lines.push_back({{line, Paint::accent}});
                                  return lines;
                                }));
}

void Shell::show_help() {
  const std::vector<KeyGroup> groups{
      {screen().tabs[screen().current].title, pane_is_drawn_ ? screen().pane().bindings() : Bindings()},
      {"In every pane", screen().bindings()},
      {"Everywhere", bindings()}};
  open(std::make_unique<Notice>("Keys", [groups](int width) { return help_lines(groups, width); }));
}

void Shell::draw() {
  shown_ = display_->canvas();
  const Area all(shown_);
  pane_is_drawn_ = false;
  if (all.width < kLeastWidth || all.height < kLeastHeight) {
    all.paragraph(0, "The window is too small; q quits.");
    return display_->show(shown_);
  }
  const std::vector<std::string> filters = screen().filters();
  const int top = filters.empty() ? 2 : 3;
  const Area body = all.rows(top, all.height - top - 2);
  try {
    screen().pane().draw(body);
    body.mark(screen().search.text());
    pane_is_drawn_ = true;
  } catch (const Error& error) {
    body.clear();
    body.paragraph(1, on_one_line(error.what()), Paint::plain);
  }
  draw_top(all);
  if (!filters.empty()) all.put(2, 1, Span{fmt::format("{}", fmt::join(filters, " · ")), Paint::warning});
  draw_bottom(all.rows_from(all.height - 2));
  if (dialog_) dialog_->draw(all);
  display_->show(shown_);
}

void Shell::draw_top(const Area& area) {
  const std::string facts = screen().facts();
  const int room = std::max(area.width - width_of(facts) - 5, area.width / 3);
  area.put(0, 1,
           Line{{elide_middle(visible(screen().name()), room), Paint::plain, true},
                {facts.empty() ? "" : " · " + facts}});
  area.tint(0, Paint::bar);

  const std::vector<Screen::Tab>& tabs = screen().tabs;
  int needed = 0;
  for (const Screen::Tab& tab : tabs) needed += width_of(tab.title) + 4;
  tab_ends_.clear();
  for (std::size_t tab = 0; tab < tabs.size(); ++tab) {
    const bool current = tab == screen().current;
    const std::string title = needed <= area.width || current ? " " + tabs[tab].title : "";
    tab_ends_.push_back(
        area.put(kTabRow, tab == 0 ? 0 : tab_ends_.back(),
                 current ? Line{{fmt::format("[{}{}]", tab + 1, title), Paint::accent, true}}
                         : Line{{fmt::format(" {}", tab + 1), Paint::accent}, {title + " ", Paint::dim}}));
  }
}

void Shell::draw_bottom(const Area& area) {
  Bindings hinted;
  if (pane_is_drawn_) {
    std::string corner = screen().pane().position();
    if (!screen().search.empty())
      corner = "/" + elide_end(visible(screen().search.text()), 20) + (corner.empty() ? "" : "  ") + corner;
    const int room = area.width - width_of(corner) - (corner.empty() ? 0 : 1);
    area.columns(0, room - 1).put(0, 1, screen().pane().status());
    area.put(0, room, Span{corner});
    hinted = screen().pane().bindings();
  }
  area.tint(0, Paint::bar);
  if (!message_.text.empty()) {
    // A long one takes the status's row too.
    const bool is_long = width_of(message_.text) > area.width - 2;
    if (is_long) area.clear();
    is_long ? area.paragraph(0, message_.text, message_.paint) : area.put(1, 1, message_);
    return;
  }
  if (!screen().search.empty()) hinted.insert(hinted.begin(), {"Esc", "end search"});
  for (const Bindings& more : {bindings(), screen().bindings()})
    hinted.insert(hinted.end(), more.begin(), more.end());
  // The way back always has room.
  std::ranges::stable_partition(hinted, [](const Binding& each) {
    return each.keys.starts_with("Enter") || each.keys.starts_with("Esc") || each.keys == "u";
  });
  draw_hints(area.rows_from(1), hinted);
}

}  // namespace spent::terminal
