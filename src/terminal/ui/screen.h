#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "terminal/ui/canvas.h"
#include "terminal/ui/keys.h"
#include "terminal/ui/printed.h"
#include "terminal/ui/search.h"
#include "terminal/ui/sheet.h"

namespace spent::terminal {

/// One view of an input. It is always drawn before it is given a key, so it may work things out as it draws.
class Pane {
 public:
  Pane() = default;
  Pane(const Pane&) = delete;
  Pane& operator=(const Pane&) = delete;
  virtual ~Pane() = default;

  virtual void draw(const Area& area) = 0;
  virtual Bindings bindings() { return {}; }
  /// The keys that move, and the mouse.
  virtual bool handle(const Key& key) = 0;
  /// Goes to a match. False if there is none.
  virtual bool find(const Search& search, Step step) = 0;
  /// What the cursor is on, in full.
  virtual Line status() { return {}; }
  virtual std::string position() const { return ""; }
  /// The plain command that prints what it shows.
  virtual std::string command() = 0;
};

/// A pane that is one sheet, laid out again when its width or its `version` changes.
class SheetPane : public Pane {
 public:
  void draw(const Area& area) override {
    if (const std::pair now(area.width, version()); now != laid_out_) {
      sheet_.clear();
      lay_out(area.width - 1);
      laid_out_ = now;
    }
    sheet_.draw(area);
  }
  bool handle(const Key& key) override { return sheet_.handle(key); }
  bool find(const Search& search, Step step) override { return sheet_.find(search, step); }
  std::string position() const override { return sheet_.position(); }

 protected:
  virtual void lay_out(int width) = 0;
  virtual std::size_t version() const { return 0; }

  Sheet sheet_;

 private:
  std::pair<int, std::size_t> laid_out_{-1, 0};
};

/// A view of the plain commands as a pane.
class PrintedPane final : public SheetPane {
 public:
  PrintedPane(Printer print, std::function<std::string()> command, std::function<std::size_t()> version = {})
      : print_(std::move(print)), command_(std::move(command)), version_(std::move(version)) {}

  std::string command() override { return command_(); }

 private:
  void lay_out(int width) override { sheet_.add(printed(width, print_)); }
  std::size_t version() const override { return version_ ? version_() : 0; }

  Printer print_;
  std::function<std::string()> command_;
  std::function<std::size_t()> version_;
};

/// An input, with its panes.
class Screen {
 public:
  struct Tab {
    std::string title;
    std::unique_ptr<Pane> pane;
  };

  Screen() = default;
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  virtual ~Screen() = default;

  virtual std::string name() const = 0;
  /// What follows the name on the first row.
  virtual std::string facts() = 0;
  /// What is left out of all panes, one phrase each.
  virtual std::vector<std::string> filters() const { return {}; }
  /// Those that work in all its panes.
  virtual Bindings bindings() { return {}; }

  Pane& pane() { return *tabs[current].pane; }
  /// Follows something into another pane, from which Esc comes back.
  void jump_to(std::size_t tab) {
    if (tab != current) jumps.push_back(std::exchange(current, tab));
  }
  /// As the user does by a pane's number.
  void turn_to(std::size_t tab) {
    current = tab;
    jumps.clear();
  }

  std::vector<Tab> tabs;
  std::size_t current = 0;
  std::vector<std::size_t> jumps;  ///< The panes that were left by jump_to().
  Search search;
};

}  // namespace spent::terminal
