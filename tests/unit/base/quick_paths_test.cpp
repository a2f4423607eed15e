// Each quick path is held to a plain way of getting the same answer.
#include <fmt/core.h>
#include <rapidcheck/gtest.h>

#include <atomic>
#include <charconv>
#include <map>
#include <numeric>

#include "base/byte_search.h"
#include "base/clock_text.h"
#include "base/columns.h"
#include "base/json_reader.h"
#include "base/json_writer.h"
#include "base/name_pool.h"
#include "base/quantile.h"
#include "base/rising_order.h"
#include "base/scan.h"
#include "base/shared_pool.h"
#include "base/threads.h"
#include "support/support.h"

namespace spent {
namespace {

/// Up to `longest` of these characters.
std::string text_of(std::string_view characters, std::size_t longest) {
  return *rc::gen::container<std::string>(
      *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, longest + 1)),
      rc::gen::elementOf(std::string(characters)));
}

RC_GTEST_PROP(Clocks, AreReadAsDigitByDigit, ()) {
  const auto part = [] { return *rc::gen::resize(100, rc::gen::inRange(0U, 100U)); };
  const auto [hours, minutes, seconds] = std::array{part(), part(), part()};
  std::string text = fmt::format("{:02}:{:02}:{:02}", hours, minutes, seconds);
  RC_ASSERT(clock_at(text.data()).is_clock);
  RC_ASSERT(clock_at(text.data()).in_seconds() == hours * 3600 + minutes * 60 + seconds);
  const std::size_t at = part() % text.size();
  for (int byte = 0; byte < 256; ++byte) {
    text[at] = static_cast<char>(byte);
    RC_ASSERT(clock_at(text.data()).is_clock == (at % 3 == 2 ? text[at] == ':' : is_digit(text[at])));
  }
}

TEST(Quantile, IsThatOfR) {
  std::vector<double> values = {40, 10, 30, 20};
  EXPECT_EQ(quantile(values, 0.5), 25);
  EXPECT_DOUBLE_EQ(*quantile(values, 0.95), 38.5);
  EXPECT_EQ(quantile(values, 1), 40);
}

RC_GTEST_PROP(Quantile, FindsWhatSortingDoes, ()) {
  // With 2^n + 1 values, each fraction below is exact and falls on one of them.
  const std::size_t last = std::size_t{1} << *rc::gen::inRange(0, 9);
  const int distinct = *rc::gen::element(1, 2, 10, 1000);
  auto values = *rc::gen::container<std::vector<double>>(
      last + 1, rc::gen::cast<double>(rc::gen::resize(100, rc::gen::inRange(0, distinct))));
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  for (std::size_t rank = 0; rank <= last; ++rank)
    RC_ASSERT(quantile(values, static_cast<double>(rank) / static_cast<double>(last)) == sorted[rank]);
}

RC_GTEST_PROP(ByteSearch, CountsAsThePortablePathDoes, ()) {
  const std::string text = text_of(
      "\n\n\n\xff"
      "a",
      700);
  for (const char byte : {'\n', '\xff', 'z'}) {
    const auto expected = static_cast<std::size_t>(std::ranges::count(text, byte));
    RC_ASSERT(count_byte(text, byte) == expected);
    RC_ASSERT(count_byte_portable(text, byte) == expected);
  }
}

RC_GTEST_PROP(ByteSearch, FindsAsThePortablePathDoes, (const std::string& text, char first, char second)) {
  const auto from = *rc::gen::inRange<std::size_t>(0, text.size() + 1);
  RC_ASSERT(find_any(text, from, first, second) == find_any_portable(text, from, first, second));
}

RC_GTEST_PROP(ByteSearch, FindsAByteTwiceAndTheEndOfDigits, ()) {
  const std::string lines = text_of("aaaaaaa\n", 200);
  RC_ASSERT(find_twice(lines, '\n') == std::min(lines.find("\n\n"), lines.size()));
  RC_ASSERT(find_twice_portable(lines, '\n') == find_twice(lines, '\n'));
  const std::string digits = text_of("01234567890123456789/:\xff", 100);
  for (std::size_t from = 0; from <= digits.size(); ++from) {
    RC_ASSERT(find_non_digit(digits, from) ==
              std::min(digits.find_first_not_of("0123456789", from), digits.size()));
  }
}

RC_GTEST_PROP(RisingOrder, IsThatOfAStableSort, ()) {
  std::string keys;
  for (int runs = *rc::gen::inRange(0, 12); runs > 0; --runs) {
    std::string run = text_of("abcdefghijklmnop", 20);
    std::ranges::sort(run);
    keys += run;
  }
  std::vector<std::uint32_t> expected(keys.size());
  std::iota(expected.begin(), expected.end(), 0);
  const auto key = [&](std::size_t index) { return keys[index]; };
  std::ranges::stable_sort(expected, {}, key);
  RC_ASSERT(rising_order(keys.size(), key) == expected);
}

class JsonTexts final : public JsonVisitor {
 public:
  void text(const JsonPath& path, std::string_view text) override {
    seen += fmt::format("{}={};", path.key(), text);
  }
  std::string seen;
};

TEST(JsonTokens, ReadTheSameWhereverABlockEnds) {
  constexpr std::size_t kBlock = 64 << 10;
  const std::string tokens =
      R"({"plain": "text",   "a\tb": "\"q\"", "": 0, "n": 120.250, "e": 1.5e3, "m": -7})";
  for (std::size_t before_end = 0; before_end <= tokens.size() + 1; ++before_end) {
    const std::string text = std::string(kBlock - before_end, ' ') + tokens + '\n';
    for (const JsonDialect dialect : {JsonDialect::standard, JsonDialect::shallow, JsonDialect::trace}) {
      Input input = Input::from_bytes(text, "input");
      JsonTexts texts;
      EXPECT_EQ(read_json(input, texts, dialect).status, JsonEnd::Status::complete);
      const std::string numbers = dialect == JsonDialect::trace ? "=0;n=120.250;e=1.5e3;m=-7;" : "";
      EXPECT_EQ(texts.seen, "plain=text;a\tb=\"q\";" + numbers) << before_end;
    }
  }
}

TEST(JsonTokens, BadNumbersAreStillRefused) {
  for (const char* text : {"[01, 2]", "[1., 2]", "[.5, 2]", "[1.2.3, 2]"}) {
    Input input = Input::from_bytes(text, "input");
    JsonVisitor ignore;
    EXPECT_EQ(read_json(input, ignore, JsonDialect::trace).status, JsonEnd::Status::invalid) << text;
  }
}

RC_GTEST_PROP(JsonTokens, WrittenTextReadsBack, ()) {
  const Value value =
      Value::Object{{text_of("abcdefg\"", 9), Value::Array{text_of("abcdefg \\\n\x7f", 9), ""}}};
  Output out;
  JsonWriter(out).value(value);
  RC_ASSERT(parse_json(out.text()) == value);
}

RC_GTEST_PROP(ByteSearch, MarksWordsAsThePortablePathDoes, ()) {
  const std::string text = text_of(std::string(30, 'a') + "= ", 150);
  for (std::size_t from = 0; from <= text.size(); ++from) {
    RC_ASSERT(find_word_marks(text, from, '=').mark == find_any_portable(text, from, '=', ' '));
    RC_ASSERT(find_word_marks(text, from, '=').end == find_any_portable(text, from, ' ', ' '));
  }
}

RC_GTEST_PROP(ByteSearch, MatchesPrefixesAsThePortablePathDoes, ()) {
  const std::string letters = std::string(20, 'a') + 'b';
  const std::string text = text_of(letters, 100);
  const std::string wanted = text_of(letters, Prefix::kLongest + 2);
  const Prefix prefix(wanted);
  for (std::size_t at = 0; at <= text.size(); ++at) {
    const bool expected =
        !wanted.empty() && wanted.size() <= Prefix::kLongest && text.substr(at).starts_with(wanted);
    RC_ASSERT(prefix.is_at(text, at) == expected);
    RC_ASSERT(prefix.is_at_portable(text, at) == expected);
  }
}

RC_GTEST_PROP(ByteSearch, FindsTheCommonSuffixThatMismatchDoes, ()) {
  const std::string letters = std::string(20, 'a') + 'b';
  const std::string one = text_of(letters, 60);
  const std::string other = text_of(letters, 60);
  const auto differs = std::mismatch(one.rbegin(), one.rend(), other.rbegin(), other.rend()).first;
  RC_ASSERT(common_suffix_size(one, other) == static_cast<std::size_t>(differs - one.rbegin()));
}

RC_GTEST_PROP(Integers, AreReadAsFromCharsReadsThem, ()) {
  const std::string text = text_of("01234567890123456789012345678999/:\xb0\xff", 24);
  std::uint64_t expected = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), expected);
  std::string_view rest = text;
  const auto found = take_integer(rest);
  RC_ASSERT(found.has_value() == (error == std::errc()));
  RC_ASSERT(found.value_or(0) == expected);
  RC_ASSERT(rest.data() - text.data() == (found ? end - text.data() : 0));
}

RC_GTEST_PROP(NamePool, TellsApartNamesThatDifferInAnyByte, ()) {
  NamePool names(2);
  std::map<std::string, std::uint32_t> numbers{{"", 0}};
  const std::string start = text_of("a", 40);
  for (int round = 0; round < 2; ++round) {
    for (std::size_t at = 0; at < start.size(); ++at) {
      for (const std::string& name : {start, start.substr(at), std::string(start).replace(at, 1, "b")}) {
        RC_ASSERT(names.intern(name) == numbers.emplace(name, numbers.size()).first->second);
        RC_ASSERT(std::string(names[numbers[name]]) == name);
      }
    }
  }
}

TEST(NamePool, KeepsBytesThatWouldMendToTheSameText) {
  NamePool pool;
  EXPECT_EQ(pool.intern_bytes("\xe9"), 1);
  EXPECT_EQ(pool.intern_bytes("é"), 2);
  EXPECT_EQ(pool[1], "\xe9");
}

TEST(SharedPool, TellsApartTextsWithOneHash) {
  SharedPool pool;
  for (int round = 0; round < 2; ++round) {
    for (std::uint32_t number = 0; number < 500; ++number)
      EXPECT_EQ(pool.add({.text = std::to_string(number), .hash = 7}), number);
  }
}

TEST(SharedPool, CanBeSearchedWhileItGrows) {
  constexpr std::uint32_t kTexts = 5000;
  SharedPool pool;
  in_parallel(3, 3, [&](std::size_t thread) {
    for (std::uint32_t number = 0; number < kTexts; ++number) {
      const std::string text = std::to_string(number);
      const SharedPool::Lookup lookup = pool.find(text);
      EXPECT_EQ(thread == 0 ? pool.add(lookup) : lookup.number.value_or(number), number);
    }
  });
  for (std::uint32_t number = 0; number < kTexts; ++number)
    EXPECT_EQ(pool.find(std::to_string(number)).number, number);
  struct Item {
    SharedPool::Lookup lookup;
  };
  std::array items{Item{{"17"}}, Item{{"other"}}};
  pool.find_all(items, &Item::lookup);
  EXPECT_EQ(items[0].lookup.number, 17U);
  EXPECT_EQ(items[1].lookup.number, std::nullopt);
}

RC_GTEST_PROP(Columns, KeepTheirItemsAsTheyGrow, ()) {
  const auto indexes = *rc::gen::container<std::vector<std::size_t>>(rc::gen::inRange<std::size_t>(0, 3000));
  std::vector<int> column;
  std::vector<int> expected(3000);
  for (const std::size_t index : indexes) {
    ++item_at(column, index);
    ++expected[index];
  }
  fit(column, expected.size());
  RC_ASSERT(column == expected);
}

TEST(InParallel, DoesEachOnceAndRethrowsTheFirstFailure) {
  for (const unsigned threads : {1U, 4U}) {
    std::atomic<std::size_t> sum = 0;
    const auto work = [&](std::size_t index) {
      sum += index;
      if (index % 10 == 7) throw Error(std::to_string(index));
    };
    EXPECT_EQ(test::error_of([&] { in_parallel(100, threads, work); }), "7");
    EXPECT_EQ(sum, 4950);
  }
}

class Cgroups : public testing::Test {
 protected:
  void write(const std::string& path, std::string_view text) const { root_.write(path, text); }
  std::optional<double> quota() const { return cpu_quota(root_.path()); }

 private:
  test::Scratch root_;
};

TEST_F(Cgroups, TheTightestAncestorCounts) {
  EXPECT_EQ(quota(), std::nullopt);
  write("proc/self/cgroup", "0::/user.slice/user-7.slice/login.scope\n");
  write("sys/fs/cgroup/user.slice/user-7.slice/login.scope/cpu.max", "max 100000\n");
  EXPECT_EQ(quota(), std::nullopt);
  write("sys/fs/cgroup/user.slice/cpu.max", "800000 100000\n");
  write("sys/fs/cgroup/user.slice/user-7.slice/cpu.max", "250000 100000\n");
  EXPECT_EQ(quota(), 2.5);
}

TEST_F(Cgroups, OfVersionOne) {
  write("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/users\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  write("sys/fs/cgroup/cpu,cpuacct/users/cpu.cfs_quota_us", "150000\n");
  write("sys/fs/cgroup/cpu,cpuacct/users/cpu.cfs_period_us", "50000\n");
  EXPECT_EQ(quota(), 3);
}

}  // namespace
}  // namespace spent
