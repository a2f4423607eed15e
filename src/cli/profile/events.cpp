#include "base/text.h"
#include "base/units.h"
#include "cli/profile/profile_command.h"
#include "views/profile/events_table.h"

namespace spent::cli {
namespace {

class EventsCommand final : public ProfileCommand {
 public:
  Description describe() const override {
    return {"events",
            "The events or samples, in order",
            {"spent events results.json --run large", "spent events Rprof.out --format csv"}};
  }

 private:
  static constexpr std::size_t kRowsForTerminal = 100;

  void declare_own(Options& options) override {
    options.push_back(
        {"-n,--rows", &limit_, "N", "Rows to show (default: 100 in the terminal, else all; 0: all)"});
  }

  void answer(const Answer& answer) override {
    const profile::Timeline& timeline = answer.profile.timeline;
    if (timeline.nodes.empty() && answer.profile.tree.size() > 1) {
      throw Error(visible(answer.chosen.contents.name) +
                  ": this profile holds sums, not events in order; try spent tree");
    }
    // A default metric that leaves some events out would show them as taking no time.
    const profile::Metric* time = answer.profile.duration_metric();
    const bool timed = time != nullptr && &answer.metric == &answer.profile.metric();
    const Answer shown{answer.chosen, answer.profile, timed ? *time : answer.metric,
                       answer.out,    answer.format,  answer.terminal};
    const views::Table table = views::events_table(
        shown.profile, shown.metric, limit_.value_or(answer.for_terminal() ? kRowsForTerminal : 0));
    shown.write("events", table);
    if (!answer.for_terminal()) return;
    if (const auto more = static_cast<double>(timeline.nodes.size() - table.size); more > 0) {
      views::print_note(answer.out, answer.terminal, format_count(more) + " more; -n 0 shows all.");
    }
    views::print_note(answer.out, answer.terminal, timeline.axis_note);
  }

  std::optional<std::size_t> limit_;
};

}  // namespace

std::unique_ptr<Command> make_events_command() { return std::make_unique<EventsCommand>(); }

}  // namespace spent::cli
