#include <fmt/core.h>

#include "base/units.h"
#include "profile/callers.h"
#include "terminal/profile/panes.h"

namespace spent::terminal {
namespace {

/// The shortest name by which find_function knows it.
std::string name_to_find(const profile::Profile& profile, profile::FunctionId id) {
  const profile::Function& function = profile.symbols[id];
  const std::string full =
      fmt::format("{}{}{}", function.module, function.module.empty() ? "" : ".", function.name);
  for (const std::string& name : {std::string(function.name), full}) {
    try {
      if (find_function(profile, name) == id) return name;
    } catch (const Error&) {
      continue;
    }
  }
  return function.file.valid() ? fmt::format("{}@{}:{}", full, profile.symbols[function.file], function.line)
                               : full;
}

class CallersPane final : public SheetPane {
 public:
  explicit CallersPane(const ProfileContext& context)
      : context_(context), model_(context.model), follower_(model_), preview_(model_) {}

  void draw(const Area& area) override {
    if (follower_.selection_changed()) {
      trail_.clear();
      centre_on(model_.function());
    }
    if (!centre_.valid()) throw Error("No function is selected.");
    SheetPane::draw(preview_.draw(area, Preview::Room::beside_or_under));
  }

  Bindings bindings() override {
    Bindings all{{"Enter Right l", "follow", "put that function in the middle, or go to that line",
                  [this] { sheet_.open(); }}};
    if (trail_.empty()) return all;
    all.push_back({"Esc Backspace Left h", "back", "back to the function before", [this] {
                     centre_on(trail_.back());
                     follower_.select({centre_});
                     trail_.pop_back();
                   }});
    return all;
  }

  bool find(const Search& search, Step step) override { return model_.select_match(search, step); }
  Line status() override { return model_.describe(pointed_); }
  std::string command() override {
    return model_.command({ProfileQuestion::View::callers, name_to_find(model_.profile(), centre_)});
  }

 private:
  static constexpr std::size_t kMostRows = 500;

  std::size_t version() const override { return centred_; }

  void centre_on(profile::FunctionId function) {
    centre_ = function;
    pointed_ = {function};
    ++centred_;
  }

  /// The bar is of the function in the middle, and the percentage of the whole.
  Line row(double value, bool estimated, Line name) {
    Figures& figures = model_.figures();
    name.insert(name.begin(),
                {{fmt::format("{:>{}} {:>6} ", figures.amount(value, estimated), figures.amount_width() + 1,
                              figures.percent(value))},
                 {views::bar(share(value, figures.cost_of(centre_).total), 8) + " ", Paint::accent}});
    return name;
  }

  Line name_of(profile::FunctionId id) const {
    Line name = name_beside(model_.symbols(), id, id == centre_ ? profile::FunctionId() : centre_);
    name.front().bold = id == centre_;
    return name;
  }

  Sheet::Link link_to(const Spot& spot) {
    return {[this, spot] { follower_.select(pointed_ = spot); },
            [this, spot] {
              if (!spot.function.valid() || spot.function == centre_) return context_.show_details();
              trail_.push_back(centre_);
              centre_on(spot.function);
            }};
  }

  void add_calls(const std::string& title, std::vector<profile::Call> calls, bool estimated) {
    std::erase_if(calls, [](const profile::Call& call) { return call.value == 0; });
    sheet_.add_part({{{title + (calls.empty() ? " nothing" : ""), Paint::dim}}});
    for (std::size_t index = 0; index < std::min(calls.size(), kMostRows); ++index)
      sheet_.add({row(calls[index].value, estimated, name_of(calls[index].function))},
                 link_to({calls[index].function}));
    if (calls.size() > kMostRows)
      sheet_.add(
          {{{"and " + count_of(static_cast<double>(calls.size() - kMostRows), "smaller one"), Paint::dim}}});
  }

  void lay_out(int /*width*/) override {
    const Figures& figures = model_.figures();
    profile::Calls calls;
    profile::Cost cost;
    std::vector<profile::CallSite> sites;
    const auto find_sites = [&] {
      // Where each range is a whole function, none is the site of a call.
      if (figures.profile.timeline.holds_events ||
          !std::ranges::all_of(model_.symbols().ranges(), &profile::Range::has_columns))
        sites = call_sites_of(figures.sums, figures.metric, centre_);
    };
    figures.sums.side_by_side({[&] { calls = calls_of(figures.sums, figures.metric, centre_); },
                               [&] { cost = figures.cost_of(centre_); }, find_sites});
    add_calls("Called by", calls.callers, calls.estimated);
    sheet_.add_gap();
    const std::size_t middle = sheet_.link_count();
    sheet_.add({row(cost.total, cost.estimated, name_of(centre_))}, link_to({centre_}));
    if (model_.metric().adding == profile::Adding::sum)
      sheet_.add({row(cost.self, cost.self_estimated, {{"in itself", Paint::dim}})});
    add_calls("Calls", calls.callees, calls.estimated);
    sites.resize(std::min(sites.size(), kMostRows));
    if (!sites.empty()) sheet_.add_part({{{"Called from", Paint::dim}}});
    for (const auto& [file, line, value] : sites)
      sheet_.add({row(value, calls.estimated, {{label(model_.profile(), {.file = file, .line = line})}})},
                 link_to({.file = file, .line = line}));
    sheet_.put_cursor(middle);
    sheet_.move_to(middle);
  }

  ProfileContext context_;
  ProfileModel& model_;
  Follower follower_;
  Preview preview_;
  profile::FunctionId centre_;
  Spot pointed_;
  std::vector<profile::FunctionId> trail_;
  std::size_t centred_ = 0;
};

}  // namespace

std::unique_ptr<Pane> make_callers_pane(const ProfileContext& context) {
  return std::make_unique<CallersPane>(context);
}

}  // namespace spent::terminal
