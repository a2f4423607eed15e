#include "formats/accounting/site_file.h"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <functional>
#include <set>
#include <sstream>
#include <utility>

#include "base/diagnostics.h"
#include "base/scan.h"
#include "base/text.h"

namespace spent::formats::accounting {
namespace {

class SiteReader {
 public:
  explicit SiteReader(const Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  jobs::Site read(const YAML::Node& root) {
    Keys keys = keys_of(site_.terms);
    keys.insert(keys.end(),
                {{"currency", text_into(site_.currency)},
                 {"capacity", number_into(site_.capacity, 1)},
                 {"pue", number_into(site_.pue, 1)},
                 {"grams_per_kwh", number_into(site_.grams_per_kwh)},
                 {"partitions",
                  each([&](const std::string& name) { return section(keys_of(site_.partitions[name])); })},
                 {"gpus", each([&](const std::string& name) { return gpu_section(site_.gpus[name]); })},
                 {"accounts", each([&](const std::string& name) { return account_section(name); })},
                 {"notes", section({{"least_wasted_hours", number_into(site_.least_wasted_hours)},
                                    {"least_idle_gpu_hours", number_into(site_.least_idle_gpu_hours)},
                                    {"signature", text_into(site_.signature)}})}});
    section(keys)({"a site file", root, root.Mark()});
    return site_;
  }

 private:
  struct Entry {
    std::string key;
    YAML::Node value;
    YAML::Mark mark;
  };
  using Take = std::function<void(const Entry&)>;
  using Keys = std::vector<std::pair<std::string_view, Take>>;

  [[noreturn]] void fail(const Entry& entry, std::string_view text) const {
    diagnostics_.fail(entry.mark.is_null() ? 0 : entry.mark.line + 1, text);
  }
  [[noreturn]] void expect(const Entry& entry, std::string_view what) const {
    fail(entry, fmt::format("{} takes {}{}", visible(entry.key), what,
                            entry.value.IsScalar() ? ", not " + excerpt(entry.value.Scalar()) : ""));
  }

  /// For a map whose keys are the site's own names.
  Take each(const std::function<Take(const std::string&)>& take_named) {
    return [this, take_named](const Entry& map) {
      if (!map.value.IsMap() && !map.value.IsNull()) expect(map, "lines of the form `key: value`");
      std::set<std::string> seen;
      for (const auto& pair : map.value) {
        const Entry entry{pair.first.Scalar(), pair.second, pair.first.Mark()};
        if (!seen.insert(entry.key).second)
          fail(entry, fmt::format("the key {} is here twice; remove one", excerpt(entry.key)));
        take_named(entry.key)(entry);
      }
    };
  }

  Take section(const Keys& keys) {
    return each([this, keys](const std::string& name) -> Take {
      const auto known = std::ranges::find(keys, name, &Keys::value_type::first);
      if (known != keys.end()) return known->second;
      std::vector<std::string_view> names;
      for (const auto& [key, take] : keys) names.push_back(key);
      return [this, names](const Entry& entry) {
        fail(entry, fmt::format("there is no key {} here; choose from {}", excerpt(entry.key),
                                fmt::join(names, ", ")));
      };
    });
  }

  template <class Target>
  Take number_into(Target& target, double least = 0) {
    return [this, &target, least](const Entry& entry) {
      constexpr double kLargest = 1e15;
      const double number = parse_number(entry.value.Scalar()).value_or(-1);
      if (number < least || number > kLargest)
        expect(entry, fmt::format("a number from {} up, with no unit and a point for decimals", least));
      target = number;
    };
  }

  Take text_into(std::string& target) {
    return [this, &target](const Entry& entry) {
      if (!entry.value.IsScalar()) expect(entry, "a text");
      target = trim(entry.value.Scalar());
    };
  }

  Keys keys_of(jobs::Terms& terms) {
    return {
        {"core_hour", number_into(terms.core_hour)},       {"gpu_hour", number_into(terms.gpu_hour)},
        {"billing_hour", number_into(terms.billing_hour)}, {"core_weight", number_into(terms.core_weight)},
        {"core_watts", number_into(terms.core_watts)},     {"gpu_watts", number_into(terms.gpu_watts)},
        {"node_cores", number_into(terms.node_cores, 1)}};
  }

  Take gpu_section(jobs::Terms& terms) {
    return section({{"gpu_hour", number_into(terms.gpu_hour)}, {"gpu_watts", number_into(terms.gpu_watts)}});
  }

  Take account_section(const std::string& name) {
    return section(
        {{"parent", [this, name](const Entry& entry) { read_parent(name, entry); }},
         {"budget", [this, name](const Entry& entry) { read_budget(site_.budgets[name], entry); }}});
  }

  void read_parent(const std::string& account, const Entry& entry) {
    std::string parent;
    text_into(parent)(entry);
    if (std::ranges::count(site_.lineage(parent), account) > 0)
      fail(entry, fmt::format("this would put the account {} below itself", excerpt(account)));
    if (!parent.empty()) site_.parents[account] = parent;
  }

  void read_budget(jobs::Budget& budget, const Entry& whole) {
    constexpr std::string_view kShape =
        "one amount, as in `{cost: 5000}` or `{core_hours: 90000, since: 2026-01}`";
    int amounts = 0;
    Keys keys;
    for (std::size_t index = 0; index < jobs::Budget::kMeasureNames.size(); ++index) {
      keys.emplace_back(jobs::Budget::kMeasureNames[index], [&, index](const Entry& entry) {
        number_into(budget.amount)(entry);
        budget.measure = static_cast<jobs::Budget::Measure>(index);
        ++amounts;
      });
    }
    keys.emplace_back("since", [&](const Entry& entry) {
      budget.since = jobs::parse_iso_time(entry.value.Scalar());
      if (!budget.since || !jobs::Calendar("UTC").instant(*budget.since))
        expect(entry, "a date such as 2026-01 or 2026-01-15");
    });
    if (whole.value.IsMap()) section(keys)(whole);
    if (amounts != 1) expect(whole, kShape);
  }

  const Diagnostics& diagnostics_;
  jobs::Site site_;
};

/// At a comma between documents, yaml-cpp finds empty documents without end, and LoadAll fills the memory.
class StrayCommaFinder : public YAML::EventHandler {
 public:
  void refuse_in(const std::string& text) {
    std::istringstream stream(text);
    for (YAML::Parser parser(stream); parser.HandleNextDocument(*this);) {
    }
  }

 private:
  using Mark = const YAML::Mark&;
  using Text = const std::string&;

  void OnDocumentStart(Mark mark) override {
    if (std::exchange(last_start_, mark.pos) == mark.pos) throw YAML::ParserException(mark, "a stray comma");
  }
  void OnDocumentEnd() override {}
  void OnNull(Mark, YAML::anchor_t) override {}
  void OnAlias(Mark, YAML::anchor_t) override {}
  void OnScalar(Mark, Text, YAML::anchor_t, Text) override {}
  void OnSequenceStart(Mark, Text, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(Mark, Text, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnMapEnd() override {}

  int last_start_ = -1;
};

}  // namespace

jobs::Site read_site_file(Input& input) {
  const Diagnostics diagnostics(input.name(), false);
  const std::string text = to_utf8(input.read_all());
  try {
    StrayCommaFinder().refuse_in(text);
    const std::vector<YAML::Node> documents = YAML::LoadAll(text);
    if (documents.size() > 1 && !documents[1].IsNull())
      diagnostics.fail(documents[1].Mark().line + 1,
                       "a second YAML document starts here; take out the --- above it");
    return SiteReader(diagnostics).read(documents.empty() ? YAML::Node() : documents.front());
  } catch (const YAML::Exception& error) {
    diagnostics.fail(
        error.mark.is_null() ? 0 : error.mark.line + 1,
        fmt::format(
            "not valid YAML: {}; indent with spaces, not tabs, and put a plain space after each colon",
            visible(error.msg)));
  }
}

}  // namespace spent::formats::accounting
