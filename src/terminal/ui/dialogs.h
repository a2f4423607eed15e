#pragma once

#include <functional>
#include <string>
#include <vector>

#include "terminal/ui/cursor.h"
#include "terminal/ui/sheet.h"

namespace spent::terminal {

/// Something that takes every key until it is closed.
class Dialog {
 public:
  virtual ~Dialog() = default;
  /// On the whole screen, over what is there.
  virtual void draw(const Area& screen) = 0;
  virtual void handle(const Key& key) = 0;

  bool closed = false;
};

/// A line of text to type, on the last row.
class Prompt : public Dialog {
 public:
  using Listener = std::function<void(const std::string& text)>;

  /// `typed` hears of each change, and of the first text again after Esc.
  Prompt(std::string label, std::string text, Listener entered, Listener typed = {})
      : label_(std::move(label)),
        first_(text),
        text_(std::move(text)),
        entered_(std::move(entered)),
        typed_(std::move(typed)) {}

  void draw(const Area& screen) override;
  void handle(const Key& key) override;

 private:
  std::string label_;
  std::string first_;
  std::string text_;
  Listener entered_;
  Listener typed_;
};

struct Choice {
  std::string label;
  std::string detail;
  std::function<void()> action;
  bool current = false;
};

class Menu : public Dialog {
 public:
  Menu(std::string title, std::vector<Choice> choices);

  void draw(const Area& screen) override;
  void handle(const Key& key) override;

 private:
  std::string title_;
  std::vector<Choice> choices_;
  Cursor cursor_;
};

/// Text over the whole width, with no border that would be copied with it. A key that does not scroll
/// closes it.
class Notice : public Dialog {
 public:
  Notice(std::string title, std::function<Lines(int width)> text)
      : title_(std::move(title)), text_(std::move(text)) {}

  void draw(const Area& screen) override;
  void handle(const Key& key) override;

 private:
  std::string title_;
  std::function<Lines(int width)> text_;
  Sheet sheet_;
};

}  // namespace spent::terminal
