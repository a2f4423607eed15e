#include <algorithm>

#include "terminal/profile/panes.h"
#include "views/profile/columns.h"

namespace spent::terminal {
namespace {

class SourcePane final : public Pane {
 public:
  explicit SourcePane(const ProfileContext& context)
      : context_(context), model_(context.model), view_(model_) {}

  void draw(const Area& area) override {
    if (std::exchange(version_, model_.version()) != model_.version()) trail_.clear();
    if (model_.symbols().ranges().empty() && !view_.follow())
      throw Error("The profile names no source lines. " + model_.profile().how_to_get_lines);
    if (view_.follow()) return view_.draw(area, false);
    area.paragraph(1, "The selection has no source line. o lists the files that have.", Paint::plain);
  }

  Bindings bindings() override {
    Bindings all;
    if (!trail_.empty()) {
      all.push_back({"Esc Backspace", "back", "back to the line before", [this] {
                       model_.select(trail_.back());
                       trail_.pop_back();
                     }});
    }
    if (view_.file().valid()) {
      all.insert(all.end(), {{"Enter", "into call", "go into what the line calls", [this] { follow_call(); }},
                             {"]", "next hot", "the next line that costs something; [ the one before",
                              [this] { step_to_cost(Step::next); }},
                             {"[", "", "", [this] { step_to_cost(Step::previous); }},
                             {"Left Right", "", "scroll sideways", {}}});
    }
    all.push_back({"o", "files", "open another file", [this] { choose_file(); }});
    return all;
  }

  bool handle(const Key& key) override { return view_.handle(key); }

  bool find(const Search& search, Step step) override {
    if (!view_.file().valid()) return false;
    const std::vector<std::string_view>& text = model_.source(view_.file()).lines;
    const auto found = find_from(view_.cursor().index(), step, view_.lines().size(), [&](std::size_t index) {
      return index < text.size() && search.finds(text[index]);
    });
    if (found) view_.move_to(*found);
    return found.has_value();
  }

  Line status() override {
    return view_.file().valid() ? model_.describe({.file = view_.file(), .line = view_.line()}) : Line();
  }
  std::string position() const override { return view_.file().valid() ? view_.cursor().position() : ""; }
  std::string command() override {
    return model_.command({ProfileQuestion::View::source, std::string(model_.symbols()[view_.file()])});
  }

 private:
  void step_to_cost(Step step) {
    const auto found = find_from(view_.cursor().index(), step, view_.lines().size(), [&](std::size_t index) {
      return model_.figures().cost_of(view_.file(), view_.lines()[index]) != nullptr;
    });
    if (found) view_.move_to(*found);
  }

  /// To the callee's source, or where it has none, to its calls.
  void follow_call() {
    const Spot here{.file = view_.file(), .line = view_.line()};
    model_.select(here);
    const profile::NodeId callee = model_.callee();
    if (!callee.valid()) return context_.shell.say("This line calls nothing that the profile saw.");
    model_.select(
        {.function = model_.symbols()[model_.profile().tree.frame(callee)].function, .node = callee});
    if (model_.place().function.valid()) return context_.show(ProfileTab::callers);
    trail_.push_back(here);
  }

  void choose_file() {
    Figures& figures = model_.figures();
    std::vector<profile::Row> files =
        top_rows(figures.sums, figures.metric, profile::Grouping::file, profile::Order::self);
    std::ranges::stable_partition(
        files, [&](const profile::Row& row) { return !model_.symbols().is_library(row.file); });
    std::vector<Choice> choices;
    choices.reserve(files.size());
    for (const profile::Row& row : files) {
      choices.push_back({label(figures.profile, row), figures.amount(row.self, row.self_estimated) + " self",
                         [this, file = row.file] { model_.select({.file = file}); },
                         row.file == view_.file()});
    }
    context_.shell.choose("Files, yours first", std::move(choices));
  }

  ProfileContext context_;
  ProfileModel& model_;
  SourceView view_;
  std::vector<Spot> trail_;
  std::size_t version_ = 0;
};

}  // namespace

std::unique_ptr<Pane> make_source_pane(const ProfileContext& context) {
  return std::make_unique<SourcePane>(context);
}

}  // namespace spent::terminal
