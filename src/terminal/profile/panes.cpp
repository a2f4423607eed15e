#include "terminal/profile/panes.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/text.h"
#include "profile/call_tree.h"
#include "views/profile/columns.h"

namespace spent::terminal {

void ProfileContext::show_details() const {
  const Spot place = model.place();
  const bool has_code =
      place.file.valid() && (model.source(place.file).file || !model.selected().function.valid());
  show(has_code ? ProfileTab::source : ProfileTab::callers);
}

void ProfileContext::change(const std::function<void(analysis::ProfileRequest&)>& edit) const {
  analysis::ProfileRequest request = model.history().request();
  edit(request);
  const std::string wanted = request.metric.empty() ? model.metric().name : request.metric;
  // Less than this is done before the word could be read.
  constexpr std::size_t kMuchWork = 2'000'000;
  if (std::ranges::any_of(model.history().contents().runs->profiles,
                          [](const profile::Profile& run) { return run.size() > kMuchWork; }))
    shell.announce("Working");
  model.change([&](History& history) { history.push(request); });
  if (model.profile().find_metric(wanted) == nullptr)
    shell.say(fmt::format("There is no {} here, so this shows {}.", wanted, model.metric().name));
}

Area Preview::draw(const Area& area, Room room) {
  constexpr int kWide = 150;
  constexpr int kTall = 32;
  constexpr int kLeast = 14;
  constexpr std::size_t kFilesTried = 50;
  const bool beside = room != Room::under && area.width >= kWide;
  if (!beside && area.height < (room == Room::always ? kLeast : kTall)) return area;
  // The room is kept while any source is there, so that the pane does not jump with the cursor.
  if (std::exchange(version_, model_.version()) != model_.version()) {
    const Spot place = model_.place();
    has_sources_ = place.file.valid() && model_.source(place.file).file;
    for (std::size_t file = 0; !has_sources_ && file < std::min(model_.symbols().files().size(), kFilesTried);
         ++file)
      has_sources_ = model_.source(profile::FileId(file)).file.has_value();
  }
  if (!has_sources_) return area;
  const int kept = beside ? std::max(80, area.width / 2) : area.height - area.height * 3 / 10;
  const Area part = beside ? area.columns_from(kept + 1) : area.rows_from(kept);
  for (int row = 0; beside && row < area.height; ++row) area.put(row, kept, Span{"│", Paint::dim});
  if (view_.follow()) {
    view_.draw(part, true);
  } else {
    part.rule(0, {{"no source line for this", Paint::dim}});
  }
  return beside ? area.columns(0, kept) : area.rows(0, kept);
}

Paint frame_paint(const profile::Symbols& symbols, profile::FunctionId function) {
  using profile::Kind;
  if (!function.valid()) return Paint::neutral;
  const profile::Function& each = symbols[function];
  if (each.kind == Kind::idle || each.kind == Kind::unprofiled || each.kind == Kind::call_site)
    return Paint::neutral;
  if (each.kind != Kind::ordinary) return Paint::overhead;
  const std::size_t shade = std::accumulate(each.name.begin(), each.name.end(), std::size_t{0});
  if (each.library) return shade % 2 == 0 ? Paint::library_1 : Paint::library_2;
  return static_cast<Paint>(static_cast<std::size_t>(Paint::own_1) + shade % 4);
}

Line name_beside(const profile::Symbols& symbols, profile::FunctionId function,
                 profile::FunctionId neighbour) {
  const std::string_view module = symbols[function].module;
  Line name{{views::shown_name(symbols, function)}};
  if (!symbols[function].name.starts_with(module) &&
      (!neighbour.valid() || symbols[neighbour].module != module))
    name.push_back({"  " + std::string(module.starts_with('/') ? base_name(module) : module), Paint::dim});
  return name;
}

profile::LazyTree::Index selected_branch(ProfileModel& model, bool inverted) {
  profile::LazyTree& tree = model.figures().tree(inverted);
  const profile::FunctionId function = model.function();
  if (!inverted) {
    const profile::LazyTree::Index branch = tree.branch_of(model.stack());
    return tree[branch].function == function ? branch : tree.child(branch, function).value_or(branch);
  }
  if (const auto root = tree.child(0, function)) return *root;
  // It has no cost of its own, so it is found as a caller: of the costliest stack that runs through it.
  const profile::Profile& profile = model.profile();
  std::vector<bool> below(profile.tree.size());
  below[model.stack()] = true;
  profile::NodeId leaf = model.stack();
  for (profile::NodeId node(leaf + 1); node < below.size(); node = profile::NodeId(node + 1)) {
    below[node] = below[profile.tree.parent(node)];
    if (below[node] && std::abs(model.metric().self[node]) > std::abs(model.metric().self[leaf])) leaf = node;
  }
  profile::LazyTree::Index branch = 0;
  for (; leaf != profile::kRoot && (branch == 0 || tree[branch].function != function);
       leaf = profile.tree.parent(leaf)) {
    const profile::FunctionId next = profile.symbols[profile.tree.frame(leaf)].function;
    if (next.valid()) branch = tree.child(branch, next).value_or(branch);
  }
  return branch;
}

Line describe_branch(ProfileModel& model, profile::LazyTree::Index branch, bool inverted) {
  Figures& figures = model.figures();
  const profile::LazyTree::Branch& each = figures.tree(inverted)[branch];
  const bool estimated = tree_is_estimated(figures.metric, inverted);
  if (branch == 0) return {{figures.amount(each.total) + " in all"}};
  const std::string amounts =
      inverted ? fmt::format("{} ({})", figures.amount(each.total, estimated), figures.percent(each.total))
               : figures.in_words({each.self, each.total, estimated, estimated});
  return {{amounts + " · "}, {views::shown_name(model.symbols(), each.function), Paint::plain, true}};
}

}  // namespace spent::terminal
