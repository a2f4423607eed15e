#include <rapidcheck.h>

#include <algorithm>
#include <random>
#include <set>

#include "base/units.h"
#include "profile/callers.h"
#include "profile/depth_first.h"
#include "profile/filter.h"
#include "profile/track_loads.h"
#include "support/profiles.h"

namespace spent::test::sums {
namespace {

using profile::Grouping;
using profile::NodeId;
using profile::Profile;
using profile::TrackId;

/// Each letter is a function, at a line that it shares with one other.
using Stacks = std::vector<std::string>;

Stacks random_stacks(unsigned seed, std::size_t count, unsigned deepest) {
  std::mt19937 random(seed);
  Stacks all(count);
  for (std::string& stack : all) {
    stack.resize(1 + random() % deepest);
    std::ranges::generate(stack, [&] { return static_cast<char>('a' + random() % 6); });
  }
  return all;
}

std::string line_of(char letter) { return "m.c:" + std::to_string(1 + (letter - 'a') / 2); }

Profile of_letters(const Stacks& all) {
  std::string text;
  for (const std::string& stack : all) {
    for (const char letter : stack) text += letter + ("@" + line_of(letter)) + ";";
    text.replace(text.size() - 1, 1, " 1\n");
  }
  return stacks(text);
}

Costs counted(const Stacks& all, Grouping grouping) {
  const auto name = [&](char letter) {
    return grouping == Grouping::line ? line_of(letter) : std::string{letter};
  };
  Costs found;
  for (const std::string& stack : all) {
    std::set<std::string> names;
    for (const char letter : stack) names.insert(name(letter));
    for (const std::string& each : names) ++found[each].second;
    if (!stack.empty()) ++found[name(stack.back())].first;
  }
  return found;
}

/// Without the stacks that have "f", the frames "e", and recursion if asked.
Stacks edited(const Stacks& all, bool collapse) {
  Stacks left;
  for (const std::string& stack : all) {
    if (stack.find('f') != std::string::npos) continue;
    std::string& kept = left.emplace_back();
    for (const char letter : stack) {
      if (letter != 'e') kept = kept.substr(0, collapse ? kept.find(letter) : kept.size()) + letter;
    }
  }
  return left;
}

TEST(Sums, AreThoseOfCountingEachStack) {
  EXPECT_TRUE(rc::check([](unsigned seed, bool reorder, bool join, bool collapse) {
    const Stacks all = random_stacks(seed, 1 + seed % 60, 8);
    Profile whole = of_letters(all);
    if (reorder) put_depth_first(whole);
    const Profile part =
        filtered(whole, {.ignore = "^f$", .hide = "^e$", .collapse_recursion = collapse}, {.join = join});
    for (const Grouping grouping : {Grouping::function, Grouping::line}) {
      RC_ASSERT(costs(whole, {}, grouping) == counted(all, grouping));
      RC_ASSERT(costs(part, {}, grouping) == counted(edited(all, collapse), grouping));
    }
    RC_ASSERT(!part.tree.known_depth_first() || profile::Nesting(part.tree.parents()).in_order());
  }));
}

TEST(Sums, AreTheSameOnSeveralThreads) {
  Stacks all = random_stacks(1, 9000, 60);
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (index % 10 != 0) std::ranges::replace(all[index], 'f', 'a');
  }
  Profile whole = of_letters(all);
  ASSERT_GT(whole.tree.size(), 200'000);
  put_depth_first(whole);
  const Profile part = filtered(whole, {.ignore = "^f$", .hide = "^e$", .collapse_recursion = true},
                                {.threads = 4, .join = false});
  EXPECT_EQ(costs(part), counted(edited(all, true), Grouping::function));
}

TEST(Sums, CallsAreThoseOfCountingEachStack) {
  EXPECT_TRUE(rc::check([](unsigned seed) {
    Stacks all = random_stacks(seed, seed % 60, 8);
    all.emplace_back("a");
    std::map<std::string, double> expected;
    for (const std::string& stack : all) {
      std::set<std::string> calls;
      for (std::size_t at = 1; at < stack.size(); ++at) {
        if (stack[at] == 'a') calls.insert({std::string("from ") + stack[at - 1], line_of(stack[at - 1])});
        if (stack[at - 1] == 'a') calls.insert(std::string("to ") + stack[at]);
      }
      for (const std::string& call : calls) ++expected[call];
    }
    const Profile whole = of_letters(all);
    const profile::FunctionId function = find_function(whole, "a");
    std::map<std::string, double> found;
    const profile::Calls calls = calls_of(whole, whole.metric(), function);
    for (const auto& [side, word] : {std::pair(calls.callers, "from "), std::pair(calls.callees, "to ")}) {
      for (const profile::Call& call : side)
        found[word + std::string(whole.symbols[call.function].name)] = call.value;
    }
    for (const auto& [file, line, value] : call_sites_of(whole, whole.metric(), function))
      found[label(whole, {.file = file, .line = line})] = value;
    RC_ASSERT(found == expected);
  }));
}

/// Every figure that hangs on a node, by the names in its stack.
std::multiset<std::string> figures_by_stack(const Profile& run) {
  std::vector<std::string> paths(run.tree.size());
  for (NodeId node(1); node < paths.size(); node = NodeId(node + 1))
    paths[node] = paths[run.tree.parent(node)] + ";" + std::to_string(run.tree.frame(node));
  std::multiset<std::string> found;
  const auto add = [&](const std::string& what, const auto& column) {
    for (std::size_t node = 0; node < column.size(); ++node)
      found.insert(what + paths[node] + " " + std::to_string(column[node]));
  };
  const auto add_nodes = [&](const std::string& what, const std::vector<NodeId>& nodes) {
    for (std::size_t index = 0; index < nodes.size(); ++index)
      found.insert(what + std::to_string(index) + paths[nodes[index]]);
  };
  add("number", run.node_numbers);
  if (run.held) add("alone", run.held->alone);
  add_nodes("entry", run.timeline.nodes);
  add_nodes("band", run.censuses.bands);
  for (const profile::Metric& metric : run.metrics) {
    add(metric.name, metric.self);
    add("total " + metric.name, metric.stated.node_totals);
    for (const auto& [track, node, value] : metric.by_track)
      found.insert(metric.name + std::to_string(track) + paths[node] + " " + std::to_string(value));
  }
  return found;
}

TEST(DepthFirst, MovesEveryFigureWithItsStack) {
  Profile run = stacks("a;b 1\nc 2\na;d 4\nc;a;b 8\na;b;e 16");
  const std::vector<double> values{0, 1, 2, 3, 4, 5, 6, 7};
  run.node_numbers.assign(values.begin(), values.end());
  run.held = {.alone = values};
  run.metrics[0].stated.node_totals = values;
  run.metrics[0].by_track = {{TrackId(1), NodeId(3), 5}};
  run.censuses.bands = {NodeId(3), NodeId(1)};
  ASSERT_FALSE(profile::Nesting(run.tree.parents()).in_order());
  const auto before = figures_by_stack(run);
  put_depth_first(run);
  EXPECT_TRUE(profile::Nesting(run.tree.parents()).in_order());
  EXPECT_EQ(figures_by_stack(run), before);
}

/// Two tracks of whole microseconds, with gaps, in which the third stack is idle.
Profile random_timeline(unsigned seed, std::size_t entries, unsigned longest) {
  std::mt19937 random(seed);
  Profile made;
  made.add_metric("time", unit::kMicroseconds, profile::Role::time);
  for (const char* name : {"a", "b", "c"}) {
    const auto kind = *name == 'c' ? profile::Kind::idle : profile::Kind::ordinary;
    made.tree.child(profile::kRoot,
                    made.symbols.add_frame({made.symbols.add_function({.name = name, .kind = kind})}));
  }
  made.tracks.resize(2);
  std::array<double, 2> clocks{};
  for (std::size_t entry = 0; entry < entries; ++entry) {
    const TrackId track(clocks[0] < clocks[1] ? 0 : 1);
    const auto length = static_cast<double>(random() % (random() % 50 == 0 ? longest : 4));
    made.add_sample(NodeId(1 + random() % 3), {length});
    made.timeline.tracks.push_back(track);
    made.timeline.starts.push_back(clocks[track]);
    made.timeline.heap_levels.push_back(static_cast<double>(random() % 100'000));
    clocks[track] += length + static_cast<double>(random() % 2);
  }
  made.finish();
  return made;
}

void expect_as_by_each_microsecond(const Profile& run, unsigned threads, std::size_t from,
                                   std::size_t width) {
  constexpr std::size_t kSlices = 7;
  std::array<std::array<std::array<double, 4>, kSlices>, 2> times{};  // By track, slice and node.
  std::vector<double> levels(kSlices, NAN);
  const profile::Timeline& timeline = run.timeline;
  for (std::size_t entry = 0; entry < timeline.nodes.size(); ++entry) {
    const auto start = static_cast<std::size_t>(timeline.starts[entry]);
    const auto end = start + static_cast<std::size_t>(run.metric().per_sample[entry]);
    for (std::size_t time = std::max(start, from); time < std::min(end, from + kSlices * width); ++time) {
      const std::size_t slice = (time - from) / width;
      ++times[timeline.tracks[entry]][slice][timeline.nodes[entry]];
      levels[slice] = std::fmax(levels[slice], timeline.heap_levels[entry]);
    }
  }
  const profile::TrackLoads loads(run, threads);
  const profile::Grid grid(static_cast<double>(from), static_cast<double>(from + kSlices * width), kSlices);
  EXPECT_THAT(loads.heap_levels(grid), testing::Pointwise(testing::NanSensitiveDoubleEq(), levels));
  for (const TrackId track : {TrackId(0), TrackId(1)}) {
    const std::vector<double> shares = loads.working_shares(grid)[track];
    const std::vector<NodeId> longest = loads.longest_stacks(track, grid);
    for (std::size_t slice = 0; slice < kSlices; ++slice) {
      const std::array<double, 4>& by_node = times[track][slice];
      EXPECT_DOUBLE_EQ(shares[slice], (by_node[1] + by_node[2]) / static_cast<double>(width));
      EXPECT_EQ(longest[slice].valid() ? by_node[longest[slice]] : 0, std::ranges::max(by_node));
    }
  }
}

TEST(TrackLoads, AreThoseOfCountingEachMicrosecond) {
  for (unsigned seed = 1; seed <= 40; ++seed) {
    SCOPED_TRACE(seed);
    expect_as_by_each_microsecond(random_timeline(seed, 150 * seed, 20 * seed), 1, seed % 3 * 700,
                                  seed * seed);
  }
}

TEST(TrackLoads, AreTheSameOnSeveralThreadsAndAfterAFilter) {
  const Profile whole = random_timeline(1, 300'000, 100);
  expect_as_by_each_microsecond(whole, 4, 1000, 60'000);
  const Profile part = filtered(whole, {.ignore = "b"}, {.threads = 4});
  std::vector<double> expected;
  for (std::size_t entry = 0; entry < whole.timeline.nodes.size(); ++entry) {
    if (whole.timeline.nodes[entry] != 2) expected.push_back(whole.timeline.starts[entry]);
  }
  std::vector<double> starts(part.timeline.starts.size());
  for (std::size_t entry = 0; entry < starts.size(); ++entry) starts[entry] = part.timeline.starts[entry];
  EXPECT_EQ(starts, expected);
}

TEST(TrackLoads, OfManyEqualSamplesFindTheCommonestStack) {
  // In each half, one stack has two of every four samples. Every fourth sample is idle.
  Profile run = random_timeline(1, 0, 1);
  run.tracks.clear();
  for (std::size_t sample = 0; sample < 40'000; ++sample) {
    const std::size_t commonest = sample < 20'000 ? 1 : 2;
    run.add_sample(NodeId(sample % 4 == 0 ? 3 : sample % 2 == 1 ? commonest : 3 - commonest), {10});
  }
  run.finish();
  const profile::TrackLoads loads(run, 1);
  const profile::Grid grid(0, 400'000, 2);
  EXPECT_EQ(loads.extent(), (profile::Window{0, 400'000}));
  EXPECT_THAT(loads.working_shares(grid).at(0), testing::ElementsAre(0.75, 0.75));
  EXPECT_THAT(loads.longest_stacks(TrackId(0), grid), testing::ElementsAre(NodeId(1), NodeId(2)));
}

TEST(SampleValues, ACopyChangesAlone) {
  profile::SampleValues values;
  for (int value = 0; value < 10'000; ++value) values.push_back(value);
  profile::SampleValues copy = values;
  copy.scale(2);
  copy.push_back(1);
  EXPECT_EQ(std::tuple(values.size(), values[5], values[9999]), std::tuple(10'000, 5, 9999));
  EXPECT_EQ(std::tuple(copy.size(), copy[5], copy[9999], copy[10'000]), std::tuple(10'001, 10, 19'998, 1));
}

}  // namespace
}  // namespace spent::test::sums
