#include "terminal/ui/dialogs.h"

#include <algorithm>

#include "base/text.h"

namespace spent::terminal {
namespace {

Area last_row_cleared(const Area& screen) {
  const Area row = screen.rows_from(screen.height - 1);
  row.clear();
  return row;
}

/// Returns the inside.
Area draw_box(const Area& box, const std::string& title) {
  box.clear();
  box.rule(0, {{title, Paint::plain, true}});
  box.rule(box.height - 1, {});
  for (int row = 0; row < box.height; ++row) {
    const bool last = row == box.height - 1;
    box.put(row, 0, Span{row == 0 ? "┌" : last ? "└" : "│", Paint::dim});
    box.put(row, box.width - 1, Span{row == 0 ? "┐" : last ? "┘" : "│", Paint::dim});
  }
  return box.rows(1, box.height - 2).columns(1, box.width - 2);
}

}  // namespace

void Prompt::draw(const Area& screen) {
  const Area row = last_row_cleared(screen);
  const Area field = row.columns_from(row.put(0, 0, Span{label_, Paint::accent, true}));
  field.put(0, std::min(0, field.width - 2 - width_of(text_)), Line{{text_}, {" ", Paint::bar}});
}

void Prompt::handle(const Key& key) {
  if (key.is("Enter")) {
    closed = true;
    return entered_(text_);
  }
  if (key.is("Esc") || (key.is("Backspace") && text_.empty())) {
    closed = true;
    text_ = first_;
  } else if (key.is("Backspace")) {
    while (text_.size() > 1 && !starts_code_point(text_.back())) text_.pop_back();
    text_.pop_back();
  } else if (key.is("Ctrl-U Ctrl-W")) {
    text_.clear();
  } else if (key.is("Space") || std::ranges::count_if(key.name, starts_code_point) == 1) {
    text_ += key.is("Space") ? " " : key.name;
  } else {
    return;
  }
  if (typed_) typed_(text_);
}

Menu::Menu(std::string title, std::vector<Choice> choices)
    : title_(std::move(title)), choices_(std::move(choices)) {
  const auto current = std::ranges::find(choices_, true, &Choice::current);
  cursor_.move_to(current == choices_.end() ? 0 : current - choices_.begin());
}

void Menu::draw(const Area& screen) {
  int labels = width_of(title_);
  int details = 0;
  for (const Choice& choice : choices_) {
    labels = std::max(labels, width_of(choice.label));
    details = std::max(details, width_of(choice.detail));
  }
  details = std::min(details, screen.width / 2);
  const int width = std::min(screen.width, labels + details + 9);
  const int height = std::min(screen.height - 3, static_cast<int>(choices_.size()) + 2);
  const Area list = draw_box(screen.rows(std::max(2, (screen.height - height) / 3), height)
                                 .columns((screen.width - width) / 2, width),
                             title_);
  cursor_.fit(list, choices_.size());
  for (std::size_t index = cursor_.top(); index < cursor_.end(); ++index) {
    const Choice& choice = choices_[index];
    const int row = static_cast<int>(index - cursor_.top());
    const int room = std::max(1, list.width - details - 6);
    list.put(
        row, 1,
        Line{{choice.current ? "• " : "  ", Paint::accent}, {elide_middle(visible(choice.label), room)}});
    list.put(row, room + 5, Span{choice.detail, Paint::dim});
  }
  list.point_at(cursor_.row());
  last_row_cleared(screen).put(0, 1,
                               Line{{"Enter", Paint::accent},
                                    {" choose  "},
                                    {"Esc", Paint::accent},
                                    {" close  "},
                                    {cursor_.position(), Paint::dim}});
}

void Menu::handle(const Key& key) {
  const bool moved = cursor_.handle(key);
  closed = key.is("Enter Right l Esc q Left h Backspace Click");
  if (!choices_.empty() && (key.is("Enter Right l") || (moved && closed))) choices_[cursor_.index()].action();
}

void Notice::draw(const Area& screen) {
  sheet_.clear();
  sheet_.add(text_(screen.width - 1));
  const Area area = screen.rows_from(screen.height - sheet_.height() - 2);
  area.clear();
  area.rule(0, {{title_, Paint::plain, true}});
  sheet_.draw(area.rows(1, area.height - 2));
  const std::string position = sheet_.position();
  area.rule(area.height - 1,
            {{position.empty() ? "any key closes" : position + " · Down scrolls · q closes", Paint::dim}});
}

void Notice::handle(const Key& key) {
  closed = !key.is("Release") && (sheet_.position().empty() || !sheet_.handle(key));
}

}  // namespace spent::terminal
