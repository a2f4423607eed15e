#include "formats/accounting/sacct_layout.h"

#include <algorithm>

#include "base/byte_search.h"
#include "base/line_fields.h"
#include "base/scan.h"
#include "formats/accounting/sacct_surplus.h"
#include "jobs/hosts.h"

namespace spent::formats::accounting {
namespace {

constexpr std::string_view kXdmodHeader =
    "JobID|JobIDRaw|Cluster|Partition|QOS|Account|Group|GID|User|UID|Submit|Eligible|Start|End|Elapsed|"
    "ExitCode|"
    "State|NNodes|NCPUS|ReqCPUS|ReqMem|ReqTRES|AllocTRES|Timelimit|NodeList|JobName";

/// Those that could be taken for free text, or for its neighbour, and that decide who is billed for what.
constexpr Column kBilledByColumns[] = {Column::cluster, Column::user,      Column::group,
                                       Column::account, Column::partition, Column::name,
                                       Column::cpus,    Column::nodes,     Column::elapsed};

/// `gres/gpu=` of `gres/gpu=2`; empty if this is no item of a TRES list.
std::string_view tres_key(std::string_view item) {
  const std::size_t equals = item.find('=');
  if (equals == std::string_view::npos || item.front() < 'a' || item.front() > 'z') return {};
  return item.substr(0, equals + 1);
}

/// Whether `next` is the rest of `field`, which a delimiting comma cut inside a list.
bool continues_list(std::string_view field, std::string_view next) {
  constexpr std::size_t kLongestList = 1 << 16;
  if (field.size() > kLongestList || next.empty()) return false;
  const std::size_t bracket = field.find_last_of("[]");
  if (bracket != std::string_view::npos && field[bracket] == '[') return is_digit(next.front());
  const std::string_view key = tres_key(next);
  if (key.empty() || tres_key(field).empty()) return false;
  // A key that comes again starts the next column's list.
  while (!field.empty()) {
    if (take_until(field, ',').starts_with(key)) return false;
  }
  return true;
}

/// Appends the CSV value whose opening quote is at `at`, and moves past it. False if it never closes.
bool take_quoted(std::string_view row, std::size_t& at, std::string& value) {
  for (;;) {
    const std::size_t close = find_byte(row, at + 1, '"');
    if (close == row.size()) return false;
    value.append(row.substr(at + 1, close - at - 1));
    at = close + 1;
    if (at == row.size() || row[at] != '"') return true;
    value.push_back('"');
  }
}

std::string_view joined(std::string_view first, std::string_view last) {
  return {first.data(), static_cast<std::size_t>(last.data() + last.size() - first.data())};
}

}  // namespace

std::optional<SacctLayout> SacctLayout::of_header(std::string_view line) {
  constexpr std::size_t kLongestHeader = 8192;
  if (line.size() > kLongestHeader || line.starts_with('{')) return std::nullopt;
  for (const char delimiter : {'|', '\t', ';', ',', ' '}) {
    if (line.find(delimiter) == std::string_view::npos) continue;
    SacctLayout layout;
    layout.delimiter_ = delimiter;
    layout.quotes_ = delimiter != '|' || line.starts_with('"');
    layout.header_ = line;
    layout.split_delimited(line);
    // The sacct command above the header names columns too, but no heading holds an option.
    const bool is_prose =
        std::any_of(layout.fields_.begin(), layout.fields_.end(), [](std::string_view name) {
          return contains(trim(name), " -") || name.starts_with('-') || contains(name, "=");
        });
    if (is_prose) continue;
    const std::size_t named = layout.name_columns(layout.fields_);
    if (named >= (layout.has(Column::id) ? 2 : 3)) return layout;
  }
  return std::nullopt;
}

std::optional<SacctLayout> SacctLayout::of_xdmod_row(std::string_view line) {
  if (line.empty() || !is_digit(line.front())) return std::nullopt;
  auto layout = of_header(kXdmodHeader);
  const bool fits = layout->split(line) == Split::whole && contains(layout->row()[Column::elapsed], ":") &&
                    contains(layout->row()[Column::exit_code], ":");
  return fits ? layout : std::nullopt;
}

std::size_t SacctLayout::name_columns(const std::vector<std::string_view>& names) {
  columns_ = names.size();
  positions_.fill(std::nullopt);
  shapes_.assign(columns_, Shape::word);
  free_text_.clear();
  read_.clear();
  row_ = {};

  for (const Heading& heading : sacct_headings()) {
    const auto found =
        std::ranges::find_if(names, [&](std::string_view name) { return heading.matches(trim(name)); });
    if (found == names.end()) continue;
    const auto position = static_cast<std::size_t>(found - names.begin());
    shapes_[position] = heading.shape;
    if (is_free_text(heading.shape)) free_text_.push_back(position);
    if (!heading.column || has(*heading.column)) continue;
    positions_[static_cast<std::size_t>(*heading.column)] = position;
    read_.emplace_back(*heading.column, position);
    row_.place(*heading.column, position);
  }
  return read_.size();
}

bool SacctLayout::take_ruler(std::string_view line) {
  if (trim(line).empty() || line.find_first_not_of("- ") != std::string_view::npos) return false;
  for (std::size_t start = line.find('-'); start != std::string_view::npos;) {
    const std::size_t end = find_byte(line, start, ' ');
    widths_.push_back({start, end - start});
    start = line.find('-', end);
  }
  split_fixed(header_);
  name_columns(fields_);
  return true;
}

bool SacctLayout::take_plain_row(std::string_view& text) {
  const std::span<std::uint32_t> ends = row_.point_at(text.data(), columns_ + kSpareFieldEnds);
  const LineFields found = find_field_ends(text, delimiter_, ends);
  const std::string_view line = text.substr(0, found.size);
  text.remove_prefix(std::min(found.size + 1, text.size()));
  if (found.count != columns_ || delimiter_ == ' ' || (quotes_ && contains(line, "\""))) return false;
  if (!found.has_space) return true;
  if (line.ends_with('\r')) --ends[columns_ - 1];
  return std::ranges::all_of(
      read_, [&](const auto& read) { return trim(row_[read.first]).size() == row_[read.first].size(); });
}

SacctLayout::Split SacctLayout::split(std::string_view row) {
  const Split result = split_fields(row);
  row_.clear_fields();
  for (std::size_t position = 0; position < columns_; ++position)
    row_.add_field(position < fields_.size() ? trim(fields_[position]) : "");
  for (const auto& [column, position] : read_)
    row_.set_cut(column, !widths_.empty() && row_[column].ends_with('+') &&
                             row_[column].size() == widths_[position].size);
  return result;
}

SacctLayout::Split SacctLayout::split_fields(std::string_view row) {
  if (!widths_.empty()) return split_fixed(row);
  ambiguous_ = false;
  if (!split_delimited(row)) return Split::continues;
  if (fields_.size() > columns_ && !row_was_quoted_) absorb_surplus();
  while (fields_.size() > columns_ && trim(fields_.back()).empty()) fields_.pop_back();
  if (fields_.size() == columns_) return Split::whole;
  return may_continue() ? Split::continues : Split::wrong_count;
}

/// A command line may hold delimiters before its line end, which a name hardly does.
bool SacctLayout::may_continue() const {
  const auto name = positions_[static_cast<std::size_t>(Column::name)];
  return fields_.size() < columns_ && std::ranges::any_of(free_text_, [&](std::size_t position) {
           return position == name ? fields_.size() == position + 1 : fields_.size() > position;
         });
}

/// False if the row ends inside quotes.
bool SacctLayout::split_delimited(std::string_view row) {
  fields_.clear();
  unquoted_.clear();
  unquoted_.reserve(row.size());  // Fields point into it.
  row_was_quoted_ = false;
  for (std::size_t at = 0; at <= row.size(); ++at) {
    const bool quoted = quotes_ && at < row.size() && row[at] == '"';
    const std::size_t kept = unquoted_.size();
    if (quoted && !take_quoted(row, at, unquoted_)) return false;
    row_was_quoted_ = row_was_quoted_ || quoted;
    const std::size_t end = find_byte(row, at, delimiter_);
    fields_.push_back(quoted ? std::string_view(unquoted_).substr(kept) : row.substr(at, end - at));
    at = end;
  }
  return true;
}

SacctLayout::Split SacctLayout::split_fixed(std::string_view row) {
  fields_.clear();
  bool aligned = true;
  for (const Width& width : widths_) {
    fields_.push_back(row.substr(std::min(width.start, row.size()), width.size));
    const std::size_t gap = width.start + width.size;
    aligned = aligned && (gap >= row.size() || row[gap] == ' ');
  }
  return aligned ? Split::whole : Split::wrong_count;
}

/// sacct escapes nothing, so a delimiter inside a value shows only as a field too many.
void SacctLayout::absorb_surplus() {
  const auto name = positions_[static_cast<std::size_t>(Column::name)];
  const auto list = positions_[static_cast<std::size_t>(Column::node_list)];
  if (delimiter_ == ',') rejoin_lists();
  if (delimiter_ == ',' && list && (!name || *list < *name)) {
    const auto count = positions_[static_cast<std::size_t>(Column::nodes)];
    const auto nodes = count && *count < fields_.size() ? parse_integer(trim(fields_[*count])) : std::nullopt;
    const auto is_short = [&] {
      const std::size_t named = jobs::count_hosts(fields_[*list]);
      return named > 0 && named < nodes.value_or(0);
    };
    constexpr int kMostItems = 100;
    for (int item = 0; item < kMostItems && fields_.size() > columns_ && (!name || is_short()); ++item)
      absorb(*list, 1);
  }
  if (!free_text_.empty() && fields_.size() > columns_) absorb_into_free_text();
}

void SacctLayout::absorb_into_free_text() {
  const std::vector<std::size_t> early = divide_surplus(fields_, shapes_, Tie::earlier_column);
  const std::vector<std::size_t> late = divide_surplus(fields_, shapes_, Tie::later_column);
  std::size_t lag = 0;  // Of the late division behind the early one.
  for (std::size_t position = 0; position < columns_; ++position) {
    const bool differs = lag > 0 || early[position] != late[position];
    lag += early[position] - late[position];
    ambiguous_ = ambiguous_ || (differs && std::ranges::any_of(kBilledByColumns, [&](Column column) {
                                  return positions_[static_cast<std::size_t>(column)] == position;
                                }));
    if (early[position] > 0) absorb(position, early[position]);
  }
}

void SacctLayout::rejoin_lists() {
  std::size_t last = 0;
  for (std::size_t i = 1; i < fields_.size(); ++i) {
    if (continues_list(fields_[last], fields_[i])) {
      fields_[last] = joined(fields_[last], fields_[i]);
    } else {
      fields_[++last] = fields_[i];
    }
  }
  fields_.resize(last + 1);
}

void SacctLayout::absorb(std::size_t position, std::size_t count) {
  fields_[position] = joined(fields_[position], fields_[position + count]);
  const auto first = fields_.begin() + static_cast<std::ptrdiff_t>(position) + 1;
  fields_.erase(first, first + static_cast<std::ptrdiff_t>(count));
}

bool SacctLayout::is_blank_row() const {
  return std::all_of(fields_.begin(), fields_.end(),
                     [](std::string_view field) { return trim(field).empty(); });
}

}  // namespace spent::formats::accounting
