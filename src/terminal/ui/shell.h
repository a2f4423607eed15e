#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "terminal/ui/dialogs.h"
#include "terminal/ui/screen.h"

namespace spent::terminal {

/// Where the view is shown, and its keys come from.
class Display {
 public:
  virtual ~Display() = default;
  /// An empty one of the present size.
  virtual Canvas canvas() = 0;
  virtual void show(const Canvas& canvas) = 0;
  /// Something else has written on it, so the next show() draws all of it.
  virtual void spoil() {}
  /// Waits for one. A terminal that has gone gives Ctrl-C.
  virtual Key key() = 0;
  /// Runs a program of the user's on the terminal as it was found. Returns whether it ended well.
  virtual bool run(const std::string& command, const std::vector<std::string>& arguments) = 0;
};

/// The frame around the panes: the title, the tabs, the status and the hints, and the keys that work
/// everywhere.
class Shell {
 public:
  /// The first one added is shown first.
  void add(std::unique_ptr<Screen> screen) { screens_.push_back(std::move(screen)); }
  /// Until the user quits. Returns the commands that they asked to have printed.
  std::vector<std::string> run(Display& display);

  // For the panes.
  /// Shows another screen, from which Esc comes back.
  void visit(Screen& screen);
  /// Until the next key.
  void say(std::string message) { message_ = {std::move(message), Paint::warning}; }
  /// Shows this at once, before work that may take a while.
  void announce(const std::string& work);
  /// The same before reading, whose progress goes to the last row.
  void announce_reading(const std::string& work) {
    announce(work);
    display_->spoil();
  }
  void open(std::unique_ptr<Dialog> dialog) { dialog_ = std::move(dialog); }
  void choose(std::string title, std::vector<Choice> choices);
  /// Opens the user's editor.
  void edit(const std::string& path, std::size_t line);

 private:
  Screen& screen() { return *trail_.back(); }
  Bindings bindings();
  void draw();
  void draw_top(const Area& area);
  void draw_bottom(const Area& area);
  void handle(const Key& key);
  void click(const Key& key);
  void find(Step step);
  void ask_search();
  void choose_input();
  void show_command();
  void show_help();

  Display* display_ = nullptr;
  std::vector<std::unique_ptr<Screen>> screens_;
  std::vector<Screen*> trail_;
  std::shared_ptr<Dialog> dialog_;
  Canvas shown_{0, 0};
  Span message_;
  std::vector<int> tab_ends_;
  std::vector<std::string> commands_;
  bool pane_is_drawn_ = false;
  bool done_ = false;
};

}  // namespace spent::terminal
