#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "base/id.h"
#include "base/string_pool.h"

namespace spent::profile {

using FileId = Id<struct FileTag>;
using FunctionId = Id<struct FunctionTag>;
using RangeId = Id<struct RangeTag>;
using FrameId = Id<struct FrameTag>;

/// Colours, hiding and findings go by kind, never by format.
enum class Kind : std::uint8_t {
  ordinary,
  gc,
  idle,
  waiting,  ///< Uses a core only to wait for others, as in the loops of MPI and OpenMP.
  runtime,
  jit,
  copy,
  internal,    ///< A framework's own frames, such as Shiny's.
  unprofiled,  ///< Stands for CPU time that a recording measured and no profiler saw.
  call_site,   ///< Stands in for an unnamed function: in trees, but not in function tables.
};
std::string_view kind_name(Kind kind);

/// Empty text, an invalid id and line 0 mean unknown.
struct Function {
  std::string_view name;
  std::string_view module;
  FileId file;
  std::uint32_t line = 0;
  Kind kind = Kind::ordinary;
  /// Not the user's own code. A reader sets it where only its format tells; mark_libraries() finds the rest.
  bool library = false;
  /// What is left of the name without the parts that change from build to build; empty if it has none.
  std::string_view stable_name;
};

/// Whether a language gives this name to functions that have none, as Python does "<lambda>".
bool is_anonymous(std::string_view name);

/// A line (column 0), or the characters from a start to an exclusive end. All count from 1.
/// Its cost belongs to its first line.
struct Range {
  FileId file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::uint32_t end_line = 0;
  std::uint32_t end_column = 0;

  bool has_columns() const { return column != 0; }
};

/// A function and the range in it that was running; so a frame was called from its parent's range.
/// Either may be missing: R's top-level code has a line but no function.
struct Frame {
  FunctionId function;
  RangeId range;
  /// Framework code on this stack, although the same function is the user's on another.
  bool internal = false;
};

/// A profile's names, each stored once. Each add_* returns the existing id for what it has seen before,
/// copies the text it is given, and mends it to UTF-8.
class Symbols {
 public:
  Symbols() = default;
  Symbols(Symbols&&) = default;
  Symbols& operator=(Symbols&&) = default;

  /// Just these frames, numbered in this order, with what they refer to. Nothing can be added to it.
  Symbols part(std::span<const FrameId> frames) const;
  bool is_part() const { return is_part_; }

  FileId add_file(std::string_view path);
  /// Functions are the same when name, module and `distinction` are; the first one's other members hold.
  /// A format whose functions also differ by file or position passes those as the distinction. Anonymous
  /// functions always differ by file and line.
  FunctionId add_function(const Function& function, std::string_view distinction = {});
  RangeId add_range(const Range& range);
  /// No range if the file is unknown or the line is 0.
  RangeId add_line(FileId file, std::uint32_t line);
  FrameId add_frame(const Frame& frame);

  void set_kind(FunctionId id, Kind kind) { functions_[id].kind = kind; }
  void set_library(FunctionId id) { functions_[id].library = true; }
  void set_library(FileId id) { library_files_[id] = true; }
  bool is_library(FileId id) const { return id.valid() && library_files_[id]; }

  std::string_view operator[](FileId id) const { return id.valid() ? files_[id] : std::string_view(); }
  const Function& operator[](FunctionId id) const { return functions_[id]; }
  const Range& operator[](RangeId id) const { return ranges_[id]; }
  const Frame& operator[](FrameId id) const { return frames_[id]; }
  std::string_view distinction(FunctionId id) const { return distinctions_[id]; }

  /// Files are spelt as the profile spells them.
  const std::vector<std::string_view>& files() const { return files_; }
  const std::vector<bool>& library_files() const { return library_files_; }
  const std::vector<Function>& functions() const { return functions_; }
  const std::vector<Range>& ranges() const { return ranges_; }
  const std::vector<Frame>& frames() const { return frames_; }

 private:
  using Number = std::uint32_t;

  void require_whole() const;

  std::shared_ptr<StringPool> text_ = std::make_shared<StringPool>();  ///< Its parts share it.
  bool is_part_ = false;
  std::vector<std::string_view> files_;
  std::vector<bool> library_files_;
  std::vector<Function> functions_;
  std::vector<std::string_view> distinctions_;
  std::vector<Range> ranges_;
  std::vector<Frame> frames_;
  // Stored text is unique, so its address is its identity.
  absl::flat_hash_map<const void*, FileId> file_ids_;
  absl::flat_hash_map<std::tuple<const void*, const void*, const void*, FileId, Number>, FunctionId>
      function_ids_;
  absl::flat_hash_map<std::tuple<FileId, Number, Number, Number, Number>, RangeId> range_ids_;
  absl::flat_hash_map<std::tuple<FunctionId, RangeId, bool>, FrameId> frame_ids_;
};

}  // namespace spent::profile
