#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "profile/diff/changes.h"
#include "repeats.h"

namespace spent::profile::diff {
namespace {

constexpr int kTrials = 400;

/// Samples a made-up program whose five functions take 50, 25, 15, 7 and 3% of its time.
class Sampler {
 public:
  /// `wobble` is the standard deviation of a run's speed.
  std::vector<Repeat> runs(std::size_t count, double expected_samples, double wobble = 0) {
    std::vector<Repeat> made;
    while (made.size() < count) {
      const double samples = expected_samples * std::exp(wobble * normal_(generator_));
      std::string stacks;
      for (const int percent : {50, 25, 15, 7, 3}) {
        stacks += fmt::format("main;f{} {}\n", percent,
                              std::poisson_distribution(samples * percent / 100)(generator_));
      }
      made.push_back(sampled(stacks));
    }
    return made;
  }

 private:
  std::mt19937_64 generator_{2026};
  std::normal_distribution<double> normal_;
};

struct Experiment {
  double samples = 2000;
  double slowdown = 1;
  double gate = 5;
  std::size_t runs = 1;
  double wobble = 0;
  int trials = kTrials;
  Request request;
};

double trip_rate(const Experiment& setup) {
  Sampler sampler;
  double trips = 0;
  for (int trial = 0; trial < setup.trials; ++trial) {
    const Repeats repeats{sampler.runs(setup.runs, setup.samples, setup.wobble),
                          sampler.runs(setup.runs, setup.samples * setup.slowdown, setup.wobble)};
    trips += check_gate(compare_sides(repeats, setup.request), setup.gate).tripped() ? 1 : 0;
  }
  return trips / setup.trials;
}

TEST(Simulation, TwoSamplingsOfOneProgramRarelyTripTheGate) {
  EXPECT_LT(trip_rate({.gate = 0}), 0.05);
  EXPECT_LT(trip_rate({.samples = 50}), 0.05);
  EXPECT_LT(trip_rate({.request = {.filter = {.focus = "f7"}}}), 0.05);
}

TEST(Simulation, RunsThatVaryRarelyTripItHoweverManyTheyAre) {
  for (const std::size_t runs : {1, 2, 3, 5}) {
    EXPECT_LT(trip_rate({.runs = runs, .wobble = 0.15}), 0.05) << runs;
  }
}

TEST(Simulation, FiveRunsASideCatchATwentyPercentSlowdown) {
  EXPECT_GT(trip_rate({.slowdown = 1.2, .runs = 5, .wobble = 0.07}), 0.85);
}

TEST(Simulation, OneRunASideCatchesADoubling) { EXPECT_GT(trip_rate({.slowdown = 2, .wobble = 0.03}), 0.95); }

TEST(Simulation, NoRowIsMarkedInMostComparisonsOfOneProgram) {
  Sampler sampler;
  int marked = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const Sides sides = choose_sides({sampler.runs(1, 2000), sampler.runs(1, 2000)}, {.normalise = true});
    const Changes changes = changes_of(sides, number_groups(sides, Grouping::function));
    marked +=
        std::ranges::any_of(changes.rows, [](const ChangedRow& row) { return row.self.significant == true; })
            ? 1
            : 0;
  }
  EXPECT_LT(marked, 0.08 * kTrials);  // 5% is expected, and 23% if each row were tested alone.
}

}  // namespace
}  // namespace spent::profile::diff
