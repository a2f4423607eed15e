#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "program/program.h"

/// A program at the level of whole arrays: which operations run, in order, and what each of them reads.
/// Lets, tuples and `>->` are seen through.
namespace spent::program {

using StepId = Id<struct StepTag>;
using RegionId = Id<struct RegionTag>;
using FusedId = Id<struct FusedTag>;
using ArrayId = Id<struct ArrayTag>;

/// Why a step needs an array.
enum class Role : std::uint8_t {
  data,
  shape,  ///< Its extent and none of its elements.
  test,   ///< The last four are the results of a loop's or a conditional's regions.
  next,
  then,
  otherwise,
};
std::string_view role_name(Role role);
constexpr bool is_region_result(Role role) { return role >= Role::test; }
/// Whether it goes against the order of the steps, back to the head of a loop.
constexpr bool goes_back(Role role) { return role == Role::test || role == Role::next; }

struct Input {
  StepId step;
  ArrayId array;  ///< The step's whole result, or a part of it.
  Role role = Role::data;
};

/// A producer that is never stored: its work is done inside each step that takes it.
struct Fused {
  NodeId node;
  std::vector<Input> inputs;
  /// Equal for producers that compute their elements alike; 0 if that takes no arithmetic.
  std::uint64_t work = 0;
};

struct Step {
  enum class Form : std::uint8_t { parameter, operation, loop, conditional, result };

  Form form = Form::operation;
  NodeId node;
  std::string_view operation;  ///< "fold", "parameter", "if".
  std::string name;            ///< Unique, and empty for the result: "a1", "a1_2", "a2, a3", "t1".
  std::string state;           ///< What a loop's functions call their argument.
  RegionId region;             ///< Invalid at the top level.
  std::vector<Input> inputs;   ///< With those of its fused producers.
  std::vector<FusedId> fused;
  /// Equal for steps of one loop body, or of none, that do the same to the same arrays.
  std::uint64_t fingerprint = 0;
};

/// A function of a loop or a branch of a conditional. Its steps follow those of the region before it.
struct Region {
  Role role = Role::test;
  StepId owner;
  StepId loop;  ///< The innermost that it is in.
  std::size_t first = 0;
  std::size_t end = 0;
  std::uint32_t depth = 1;
};

struct Flow {
  std::vector<Step> steps;  ///< A loop or conditional comes before its regions' steps. The result is last.
  std::vector<Region> regions;  ///< In the order in which they start.
  std::vector<Fused> fused;
  std::vector<std::string> array_names;
  std::vector<ArrayId> array_of_node;  ///< Valid for the nodes of category acc.

  std::uint32_t depth(const Step& step) const { return step.region.valid() ? regions[step.region].depth : 0; }
};

/// Throws Error if the graph is beyond a limit.
Flow trace_flow(const Program& program);

/// The steps that are loops or array operations, and so store an array.
std::size_t count_manifest(const Flow& flow);

}  // namespace spent::program
