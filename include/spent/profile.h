#pragma once

#include <spent/document.h>

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace spent {

/// Which run of a document to take, and which of its stacks. Each member is as the option of that name.
struct ProfileChoice {
  std::string run;
  std::string focus;
  std::string ignore;
  std::string hide;
  std::string track = {};
};

/// One run of a profile. An empty `metric` is the default one. A wrong name throws Error, with the choices.
/// In the structs, empty text and line 0 mean unknown.
class Profile {
 public:
  enum class By { function, line, file, module, track };

  struct Metric {
    std::string name;
    std::string unit;
    double total = 0;
  };
  struct Row {
    std::string name;
    std::string module;
    std::string file;
    std::uint32_t line = 0;
    double self = 0;
    double total = 0;  ///< Counts recursion once for each stack.
    bool estimated = false;
    bool library = false;  ///< Of a function, line or file: it is not the user's own code.
  };
  struct Call {
    Row function;
    double value = 0;  ///< The cost that flows through the call.
  };
  struct Node {
    Row function;                    ///< With this node's own self and total.
    std::size_t depth = 0;           ///< From 0.
    std::optional<std::int64_t> id;  ///< The file's own number.
  };
  struct Event {
    std::string name;
    double value = 0;
    std::optional<double> start = {};  ///< Microseconds.
    std::string track = {};
  };

  /// The names that `ProfileChoice::run` takes.
  static std::vector<std::string> runs(const Document& document);
  explicit Profile(const Document& document, const ProfileChoice& choice = {});

  /// The file's header, with the keys of "info" in the JSON summary. Lists are given as JSON.
  std::vector<std::pair<std::string, std::string>> header() const;
  std::vector<Metric> metrics() const;
  std::vector<Finding> findings() const;

  /// Largest self cost first.
  std::vector<Row> top(By by = By::function, std::string_view metric = {}) const;
  /// `function` is a name, "Module.name", or a part of just one name. Largest first.
  std::vector<Call> callers(std::string_view function, std::string_view metric = {}) const;
  std::vector<Call> callees(std::string_view function, std::string_view metric = {}) const;
  /// Visits the call tree in pre-order, without recursion.
  void walk(const std::function<void(const Node&)>& visit, std::string_view metric = {}) const;
  /// Visits the events or samples in order, if the file has an order.
  void for_each_event(const std::function<void(const Event&)>& visit, std::string_view metric = {}) const;

  /// `format` is one of those of `spent export --to`.
  void write(std::ostream& out, std::string_view format, std::string_view metric = {}) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace spent
