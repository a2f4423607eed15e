#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/input.h"
#include "base/value.h"

namespace spent {

/// Where a value stands: for each enclosing object its key, and "" for each enclosing array.
/// In {"a": [{"b": 1}]} the 1 has depth 3 and the keys "a", "", "b".
class JsonPath {
 public:
  std::size_t depth() const { return starts_.size(); }
  std::string_view operator[](std::size_t level) const {
    if (level >= depth()) return {};
    return {keys_.data() + starts_[level], keys_.data() + (level + 1 < depth() ? starts_[level + 1] : end_)};
  }
  /// The innermost key, or the one `up` levels outside it.
  std::string_view key(std::size_t up = 0) const { return (*this)[depth() - 1 - up]; }

  void push() { starts_.push_back(end_); }
  void pop() {
    end_ = starts_.back();
    starts_.pop_back();
  }
  void set_key(std::string_view key) {
    end_ = starts_.back() + key.size();
    if (end_ > keys_.size()) keys_.resize(2 * end_);
    key.copy(keys_.data() + starts_.back(), key.size());
  }

 private:
  std::string keys_;  ///< One after another, up to end_.
  std::vector<std::size_t> starts_;
  std::size_t end_ = 0;
};

/// Receives a JSON text value by value. A container's own path is given at both its ends. Nulls are skipped.
class JsonVisitor {
 public:
  virtual ~JsonVisitor() = default;
  virtual void begin_object(const JsonPath& /*path*/) {}
  virtual void end_object(const JsonPath& /*path*/) {}
  virtual void begin_array(const JsonPath& /*path*/) {}
  virtual void end_array(const JsonPath& /*path*/) {}
  virtual void text(const JsonPath& /*path*/, std::string_view /*text*/) {}
  virtual void number(const JsonPath& /*path*/, double /*number*/) {}
  virtual void flag(const JsonPath& /*path*/, bool /*flag*/) {}
};

struct JsonEnd {
  enum class Status { complete, truncated, invalid };
  Status status = Status::complete;
  std::uint64_t line = 0;
  std::string problem;  ///< What was expected and at which byte, unless complete.
};

enum class JsonDialect : std::uint8_t {
  standard,
  /// Nests at most 200 deep, which allows a faster parser.
  shallow,
  /// Shallow too. A string may hold a line end, and a list may end with a comma. Numbers are given as
  /// text, since they have more digits than a double.
  trace,
};

/// Streams the input through the visitor. Values may follow one another; text after
/// the last one that starts no object (a prompt, say) is ignored.
JsonEnd read_json(Input& input, JsonVisitor& visitor, JsonDialect dialect = JsonDialect::standard);

/// Where `"key":` first stands in the head of a file that starts a JSON object, at whatever depth.
std::optional<std::size_t> find_json_key(std::string_view head, std::string_view key);
inline bool has_json_key(std::string_view head, std::string_view key) {
  return find_json_key(head, key).has_value();
}

/// A small document, whole; null if it is not valid JSON or nests more than 200 deep.
Value parse_json(std::string_view text);

}  // namespace spent
