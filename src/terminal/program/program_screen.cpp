#include "terminal/program/program_screen.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/lines.h"
#include "base/units.h"
#include "terminal/ui/table_list.h"
#include "views/program/outline.h"
#include "views/program/tree.h"

namespace spent::terminal {
namespace {

/// What the panes of a program share: its text, with a cursor on the selected line.
class ProgramText {
 public:
  explicit ProgramText(std::string_view text) {
    while (!text.empty()) lines_.push_back(take_line(text));
  }

  std::size_t line() const { return cursor_.index() + 1; }
  void select(std::size_t line) {
    if (line != 0) cursor_.move_to(line - 1);
  }

  void draw(const Area& area, bool preview) {
    cursor_.fit(area, lines_.size());
    for (std::size_t index = cursor_.top(); index < cursor_.end(); ++index) {
      const int row = static_cast<int>(index - cursor_.top());
      const bool marked = preview && index == cursor_.index();
      const int code = area.put(
          row, 0,
          Line{{marked ? "›" : " ", Paint::accent, true}, {fmt::format("{:>5} ", index + 1), Paint::dim}});
      // No character is longer than four bytes, and a program can be one line.
      const int shift = preview ? 0 : shift_;
      area.columns_from(code).put(
          row, -shift,
          Span{std::string(lines_[index].substr(0, 4 * (shift + area.width))), Paint::plain, marked});
    }
    if (!preview) area.point_at(cursor_.row());
  }

  bool handle(const Key& key) {
    constexpr int kShift = 32;
    if (!key.is("Left h Right l")) return cursor_.handle(key);
    shift_ = std::max(0, shift_ + (key.is("Left h") ? -kShift : kShift));
    return true;
  }

  bool find(const Search& search, Step step) {
    const auto found = find_from(cursor_.index(), step, lines_.size(),
                                 [&](std::size_t index) { return search.finds(lines_[index]); });
    if (found) cursor_.move_to(*found);
    return found.has_value();
  }
  std::string position() const { return cursor_.position(); }

  /// Draws it under a pane, and returns what is left.
  Area preview_under(const Area& area) {
    if (area.height < 14) return area;
    const int kept = area.height * 6 / 10;
    area.rule(kept, {{"text", Paint::plain, true}});
    draw(area.rows_from(kept + 1), true);
    return area.rows(0, kept);
  }

 private:
  std::vector<std::string_view> lines_;
  Cursor cursor_;
  int shift_ = 0;
};

struct ProgramContext {
  Screen& screen;
  const program::Analysis& analysis;
  ProgramText& text;
  std::string command;

  Binding to_text() const {
    return {"Enter Right l", "text", "go to its line in the text", [&shown = screen] { shown.jump_to(1); }};
  }
};

class OutlinePane final : public Pane {
 public:
  explicit OutlinePane(ProgramContext context)
      : context_(std::move(context)),
        table_(views::outline_table(context_.analysis, views::TableFormat::table)) {
    list_.show(table_);
  }

  void draw(const Area& area) override {
    // The operation that starts nearest above a line that was selected elsewhere.
    if (seen_ != context_.text.line()) {
      std::size_t best = 0;
      std::size_t best_line = 0;
      for (std::size_t row = 0; row < table_.size; ++row) {
        const std::size_t line = line_of(row);
        if (line > best_line && line <= context_.text.line())
          std::tie(best, best_line) = std::pair(row, line);
      }
      list_.move_to([&](std::size_t row) { return row == best; });
      seen_ = context_.text.line();
    }
    list_.draw(context_.text.preview_under(area));
  }
  Bindings bindings() override { return {context_.to_text()}; }
  bool handle(const Key& key) override { return list_.handle(key) && select(); }
  bool find(const Search& search, Step step) override {
    const auto found = find_from(list_.current().value_or(0), step, table_.size, [&](std::size_t row) {
      return std::ranges::any_of(table_.row(row), [&](const Value& cell) {
        return cell.text() != nullptr && search.finds(*cell.text());
      });
    });
    if (found) list_.move_to([&](std::size_t row) { return row == *found; });
    return found && select();
  }
  Line status() override {
    const Value code = list_.current() ? table_.row(*list_.current()).back() : Value();
    return {{code.text() == nullptr ? "" : *code.text()}};
  }
  std::string position() const override { return list_.position(); }
  std::string command() override { return context_.command; }

 private:
  std::size_t line_of(std::size_t row) const {
    const Value line = table_.row(row).front();
    return line.number() == nullptr ? 0 : static_cast<std::size_t>(*line.number());
  }
  bool select() {
    context_.text.select(line_of(*list_.current()));
    seen_ = context_.text.line();
    return true;
  }

  ProgramContext context_;
  views::Table table_;
  TableList list_;
  std::size_t seen_ = 1;
};

class TextPane final : public Pane {
 public:
  explicit TextPane(ProgramContext context) : context_(std::move(context)) {}

  void draw(const Area& area) override { context_.text.draw(area, false); }
  Bindings bindings() override {
    return {
        {"Enter", "outline", "go to its operation in the outline", [this] { context_.screen.turn_to(0); }},
        {"Left Right", "", "scroll sideways", {}}};
  }
  bool handle(const Key& key) override { return context_.text.handle(key); }
  bool find(const Search& search, Step step) override { return context_.text.find(search, step); }
  Line status() override { return {{fmt::format("line {}", context_.text.line())}}; }
  std::string position() const override { return context_.text.position(); }
  std::string command() override { return context_.command; }

 private:
  ProgramContext context_;
};

class ProgramFindingsPane final : public SheetPane {
 public:
  explicit ProgramFindingsPane(ProgramContext context) : context_(std::move(context)) {}

  void draw(const Area& area) override {
    SheetPane::draw(context_.analysis.findings.empty() ? area : context_.text.preview_under(area));
  }
  Bindings bindings() override {
    Binding open = context_.to_text();
    open.action = [this] { sheet_.open(); };
    return {open};
  }
  std::string command() override { return context_.command; }

 private:
  void lay_out(int width) override {
    sheet_.add(printed(width, [&](Output& out, const views::Terminal& terminal) {
      print_note(out, terminal, fmt::format("{}", fmt::join(views::program_facts(context_.analysis), " · ")));
    }));
    sheet_.add_gap();
    for (const Finding& finding : views::plain_findings(context_.analysis)) {
      sheet_.add(
          printed(width, [&](Output& out,
                             const views::Terminal& terminal) { print_findings(out, terminal, {finding}); }),
          {[this, line = finding.line] { context_.text.select(line); }, context_.to_text().action});
    }
    if (context_.analysis.findings.empty()) sheet_.add({{{"No needless work was found."}}});
  }

  ProgramContext context_;
};

class ProgramScreen final : public Screen {
 public:
  ProgramScreen(Shell& shell, formats::Contents contents, const program::KernelTimes& times,
                const ProgramCommands& commands)
      : shell_(shell),
        contents_(std::move(contents)),
        analysis_(*contents_.program, times, contents_.name),
        text_(contents_.program->text()) {
    const ProgramContext context{*this, analysis_, text_, commands.outline};
    tabs.push_back({"Outline", std::make_unique<OutlinePane>(context)});
    tabs.push_back({"Text", std::make_unique<TextPane>(context)});
    tabs.push_back({fmt::format("Findings ({})", analysis_.findings.size()),
                    std::make_unique<ProgramFindingsPane>(context)});
    tabs.push_back({"Tree", std::make_unique<PrintedPane>(
                                [this](Output& out, const views::Terminal& terminal) {
                                  print_program_tree(out, terminal, contents_.program->tree(), 0);
                                },
                                [command = commands.tree] { return command; })});
  }

  std::string name() const override { return contents_.name; }
  std::string facts() override {
    return count_of(static_cast<double>(count_manifest(analysis_.flow)), "manifest operation") +
           (analysis_.times.empty()
                ? ""
                : " · " + format_quantity(analysis_.kernel_time, unit::kMicroseconds) + " in kernels");
  }
  Bindings bindings() override {
    return {{"e", "edit", "open $EDITOR at the line", [this] {
               if (std::error_code ignored; contents_.paths.empty() || !std::filesystem::is_regular_file(
                                                                           contents_.paths.front(), ignored))
                 throw Error("The program came from no file.");
               shell_.edit(contents_.paths.front(), text_.line());
             }}};
  }

 private:
  Shell& shell_;
  formats::Contents contents_;
  program::Analysis analysis_;
  ProgramText text_;
};

}  // namespace

std::unique_ptr<Screen> make_program_screen(Shell& shell, formats::Contents contents,
                                            const program::KernelTimes& times,
                                            const ProgramCommands& commands) {
  return std::make_unique<ProgramScreen>(shell, std::move(contents), times, commands);
}

}  // namespace spent::terminal
