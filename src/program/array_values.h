#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>
#include <vector>

#include "program/flow.h"

namespace spent::program {

/// What array terms evaluate to while a flow is traced, and the names that people will know them by.
class ArrayValues {
 public:
  struct Entry {
    /// At most one of these two is valid. With neither it is a pair, or without parts the empty tuple.
    StepId step;
    FusedId fused;
    std::uint64_t fingerprint = 0;
    ArrayId left;  ///< Those of a step's result are made on demand.
    ArrayId right;
    ArrayId whole;  ///< What it is a part of, at the outermost; else itself.
    std::string name;
    std::string part_names;
  };

  explicit ArrayValues(const Program& program) : program_(program), of_variable_(program.variables.size()) {}

  const Entry& operator[](ArrayId array) const { return entries_[array]; }
  ArrayId of_variable(VariableId variable) const { return of_variable_[variable]; }

  ArrayId add(StepId step, FusedId fused, std::uint64_t fingerprint);
  ArrayId pair(ArrayId left, ArrayId right);
  /// A component of a tuple, counting from the right.
  ArrayId component(ArrayId tuple, std::size_t from_right);
  void bind(PatternId pattern, ArrayId array);
  /// The arrays in a tuple, at any depth, each once.
  std::vector<ArrayId> flatten(ArrayId tuple);
  /// Counts one use of an array, and throws Error past a limit: a wide tuple that is used many times
  /// could otherwise make the work grow as the square of the text.
  void spend();

  /// How a step's result is introduced: by its variable, those of its parts, or else a new name.
  std::string introduce(ArrayId whole);
  /// After introduce(), the name of every array.
  std::vector<std::string> names() const;

 private:
  void bind_variable(VariableId variable, ArrayId array);
  ArrayId half(ArrayId array, bool right);

  const Program& program_;
  std::vector<Entry> entries_;
  std::vector<ArrayId> of_variable_;
  absl::flat_hash_map<std::string_view, std::size_t> times_named_;
  std::size_t unnamed_ = 0;
  std::size_t spent_ = 0;
};

}  // namespace spent::program
