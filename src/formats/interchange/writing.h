#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "formats/exporter.h"

/// What the writers share.
namespace spent::formats {

/// For formats in which a line or a cost must have a function, as R's top-level code does not.
constexpr std::string_view kNoFunction = "(outside any function)";
/// Lets a reader keep that stand-in out of the function tables.
inline profile::Kind kind_by_name(std::string_view name) {
  return name == kNoFunction ? profile::Kind::call_site : profile::Kind::ordinary;
}

/// Changes a name in place to what a format can hold.
using Mend = void (*)(std::string& name);
void remove_line_ends(std::string& name);

/// For each function a name that no other has, since other tools know a function by its name alone. Only a
/// shared name changes: it gains its module, then its file and line, then a number, until it is distinct.
std::vector<std::string> distinct_names(const profile::Symbols& symbols, Mend mend = nullptr);

/// The profile's stacks without their lines.
struct FunctionTree {
  explicit FunctionTree(const profile::Profile& profile);

  profile::FunctionId function(profile::NodeId node) const { return profile::FunctionId(tree.frame(node)); }
  std::vector<double> self_costs(const profile::Metric& metric) const;

  profile::StackTree tree;             ///< It holds functions in the place of frames.
  std::vector<profile::NodeId> nodes;  ///< For each of the profile's nodes.
};

/// A metric's values as integers: fractions of a time move to a smaller unit, and others are multiplied.
class WholeNumbers {
 public:
  explicit WholeNumbers(const profile::Metric& metric);

  std::int64_t operator()(double value) const;
  const std::string& unit() const { return unit_; }
  bool scaled() const { return factor_ != 1; }

 private:
  std::string unit_;
  double factor_ = 1;
};

void warn(Exporting& exporting, std::string text);
/// Warns where the sums that another tool will make of the metric's stacks are not the true totals.
void warn_if_sums_mislead(Exporting& exporting, const profile::Metric& metric);
/// For formats that cannot hold negative costs.
void warn_if_negative(Exporting& exporting, const profile::Metric& metric);
/// For formats that do not record a unit.
void warn_if_scaled(Exporting& exporting, const profile::Metric& metric, const WholeNumbers& whole);

}  // namespace spent::formats
