#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/chunks.h"
#include "base/columns.h"
#include "base/id_table.h"
#include "base/scan.h"
#include "base/text.h"
#include "formats/interchange/callgrind/document.h"
#include "formats/interchange/callgrind/line_scanner.h"
#include "formats/interchange/callgrind/parts.h"

namespace spent::formats::callgrind {
namespace {

using Costs = profile::CallGraph::Costs;

/// Removes "(7)" from the front, if it is there.
std::optional<std::uint64_t> take_name_id(std::string_view& value) {
  std::string_view rest = value;
  const auto id = take_prefix(rest, "(") ? take_integer(rest) : std::nullopt;
  if (!id || !take_prefix(rest, ")")) return std::nullopt;
  value = trim_left(rest);
  return id;
}

/// Follows the file's settings from line to line, and adds each cost where they say.
class Parser {
 public:
  explicit Parser(Diagnostics& diagnostics) : diagnostics_(diagnostics), parts_(document_, diagnostics) {
    document_.text.intern("");
  }

  const Layout& layout() const { return parts_.layout(); }

  void read(const Line& line, std::span<const double> counts, std::uint64_t number, bool unterminated) {
    number_ = number;
    if (unterminated && parts_.may_be_cut(line.text, counts.size())) return;
    if (line.text.starts_with("==== NEW PROFILING FILE")) return;  // Xdebug's, when it appends to a file.
    if (!(line.has_costs ? read_costs(line, counts) : read_keyed(line.text))) {
      in_call_ = false;
      diagnostics_.damage(number_,
                          "expected a callgrind name, call or cost line, found " + excerpt(line.text));
    }
  }

  Document finish() {
    parts_.finish(number_);
    for (Costs& costs : document_.costs) {
      fit(costs.self, document_.sites.size());
      fit(costs.inclusive, document_.calls.size());
    }
    return std::move(document_);
  }

 private:
  /// It repeats the context's members, which saves a look far away in memory.
  struct FirstContext {
    ContextId id;
    Text object = 0;
    Text file = 0;
  };

  struct Indexes {
    absl::flat_hash_map<std::tuple<ContextId, Text, std::uint32_t>, SiteId> sites;
    absl::flat_hash_map<std::pair<SiteId, ContextId>, std::uint32_t> calls;
  };

  /// A cost line is the current site's own cost or, after "calls=", the inclusive cost of those calls.
  bool read_costs(const Line& line, std::span<const double> counts) {
    line_ = line.source_line + (line.relative ? line_ : 0);
    if (counts.size() > parts_.columns().size()) return false;
    if (std::exchange(in_call_, false)) {
      add_counts(&Costs::inclusive, add_call(), counts);
    } else if (!counts.empty()) {
      add_counts(&Costs::self, site(), counts);
      parts_.add_to_total(counts[0]);
    }
    return true;
  }

  void add_counts(std::vector<double> Costs::*costs, std::size_t index, std::span<const double> counts) {
    for (std::size_t at = 0; at < counts.size(); ++at) {
      item_at(document_.costs[parts_.columns()[at]].*costs, index) += counts[at];
    }
  }

  bool read_keyed(std::string_view line) {
    std::size_t end = 0;
    while (end < line.size() && line[end] >= 'a' && line[end] <= 'z') ++end;
    if (end == 0 || end == line.size()) return false;
    if (line[end] == '=') return read_setting(line.substr(0, end), trim_left(line.substr(end + 1)));
    if (line[end] != ':') return false;
    if (line.starts_with("positions:")) line_ = 0;
    parts_.read_header(line.substr(0, end), line.substr(end + 1), number_);
    return true;
  }

  bool read_setting(std::string_view key, std::string_view value) {
    if (is_word(key, "calls")) {
      in_call_ = true;
      call_count_ = static_cast<double>(take_integer(value).value_or(0));
    } else if (is_word(key, "cfn")) {
      callee_name_ = name(functions_, value);
    } else if (is_word(key, "cfi") || is_word(key, "cfl")) {
      callee_file_ = name(files_, value);
    } else if (is_word(key, "cob")) {
      callee_object_ = name(objects_, value);
    } else if (is_word(key, "jfi") || is_word(key, "jfn")) {
      name(is_word(key, "jfi") ? files_ : functions_, value);  // Jumps are not kept, but they define ids.
    } else if (!is_word(key, "jump") && !is_word(key, "jcnd")) {
      return move_to(key, value);
    }
    return true;
  }

  bool move_to(std::string_view key, std::string_view value) {
    site_ = {};
    if (is_word(key, "fi") || is_word(key, "fe")) {
      line_file_ = name(files_, value);
      return true;
    }
    if (is_word(key, "fn")) {
      function_.name = name(functions_, value);
    } else if (is_word(key, "fl")) {
      function_.file = name(files_, value);
    } else if (is_word(key, "ob")) {
      function_.object = name(objects_, value);
    } else {
      return false;
    }
    line_file_ = function_.file;
    context_ = {};
    return true;
  }

  /// "(7) name" defines an id, "(7)" uses it, and anything else is a name.
  Text name(IdTable& table, std::string_view value) {
    std::string_view rest = value;
    const auto id = take_name_id(rest);
    if (!id) return document_.text.intern(value);
    Text& text = table[*id];
    if (!rest.empty()) {
      text = document_.text.intern(rest);
    } else if (text == 0) {
      diagnostics_.damage(number_, fmt::format("the name {} is used but was never defined", value));
      text = document_.text.intern(value);
    }
    return text;
  }

  /// Few names belong to more than one context, so only those are hashed.
  ContextId context(Text name, Text object, Text file) {
    FirstContext& first = item_at(first_contexts_, name);
    if (!first.id.valid()) first = {.object = object, .file = file};
    ContextId& found =
        first.object == object && first.file == file ? first.id : later_contexts_[{name, object, file}];
    if (!found.valid()) {
      found = ContextId(document_.contexts.size());
      document_.contexts.emplace_back(name, object, file);
      entered_.push_back(false);
    }
    return found;
  }

  /// Valgrind writes one block for each context, which needs only a small index for its duration; Xdebug
  /// writes one for each call, which need a lasting one. So a site or call is stored at most twice.
  void enter_context() {
    context_ = context(function_.name, function_.object, function_.file);
    indexes_ = entered_[context_] ? &lasting_indexes_ : &block_indexes_;
    entered_[context_] = true;
    block_indexes_.sites.clear();
    block_indexes_.calls.clear();
  }

  SiteId site() {
    const std::uint32_t line = line_ <= INT32_MAX ? static_cast<std::uint32_t>(line_) : 0;
    if (site_.valid() && document_.sites[site_].line == line) return site_;
    if (!context_.valid()) enter_context();
    const auto [entry, added] =
        indexes_->sites.try_emplace({context_, line_file_, line}, document_.sites.size());
    if (added) document_.sites.push_back({context_, line_file_, line});
    return site_ = entry->second;
  }

  /// The callee's object and file last for one call; without them they are those of the call site.
  std::size_t add_call() {
    const SiteId from = site();
    const ContextId callee =
        context(callee_name_, std::exchange(callee_object_, std::nullopt).value_or(function_.object),
                std::exchange(callee_file_, std::nullopt).value_or(line_file_));
    const auto [entry, added] =
        indexes_->calls.try_emplace({from, callee}, static_cast<std::uint32_t>(document_.calls.size()));
    if (added) document_.calls.push_back({from, callee});
    document_.calls[entry->second].count += call_count_;
    return entry->second;
  }

  Diagnostics& diagnostics_;
  std::uint64_t number_ = 0;  ///< Of the line being read.
  Document document_;
  Parts parts_;
  IdTable objects_;
  IdTable files_;
  IdTable functions_;
  std::vector<FirstContext> first_contexts_;  ///< For each text, the first with that name.
  absl::flat_hash_map<std::tuple<Text, Text, Text>, ContextId> later_contexts_;
  std::vector<bool> entered_;  ///< For each context, whether it has had a block.
  Indexes block_indexes_;
  Indexes lasting_indexes_;
  Indexes* indexes_ = nullptr;

  // Where the next cost line belongs. context_ and site_ are looked up when first needed.
  Context function_;
  Text line_file_ = 0;
  std::uint64_t line_ = 0;
  ContextId context_;
  SiteId site_;
  Text callee_name_ = 0;
  std::optional<Text> callee_object_;
  std::optional<Text> callee_file_;
  bool in_call_ = false;
  double call_count_ = 0;
};

class Worker : public ChunkWorker {
 public:
  explicit Worker(Parser& parser) : parser_(parser), layout_(parser.layout()) {}

  void parse(std::string_view text) override {
    text_ = text;
    scanner_.scan(text, layout_);
  }

  /// Scanning assumed the layout that this worker saw last; from where that is wrong it is done again.
  void merge(std::uint64_t first_line) override {
    for (std::size_t next = 0; next < scanner_.lines().size();) {
      const Line& line = scanner_.lines()[next++];
      const std::string_view rest = text_.substr(line.text.data() - text_.data());
      if (layout_ == parser_.layout()) {
        const bool unterminated = next == scanner_.lines().size() && !contains(rest, "\n");
        parser_.read(line, scanner_.counts(line), first_line + line.offset, unterminated);
      } else {
        first_line += line.offset;
        layout_ = parser_.layout();
        parse(rest);
        next = 0;
      }
    }
  }

 private:
  Parser& parser_;
  Layout layout_;
  std::string_view text_;
  LineScanner scanner_;
};

}  // namespace

Document parse(Reading& reading) {
  Parser parser(reading.diagnostics);
  map_chunks(reading.input, {.threads = reading.options.threads},
             [&] { return std::make_unique<Worker>(parser); });
  return parser.finish();
}

}  // namespace spent::formats::callgrind
