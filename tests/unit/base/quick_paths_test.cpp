// Each quick path is held to a plain way of getting the same answer.
#include <rapidcheck/gtest.h>

#include <atomic>
#include <charconv>
#include <map>

#include "base/byte_search.h"
#include "base/columns.h"
#include "base/name_pool.h"
#include "base/quantile.h"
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
  EXPECT_EQ(pool.find("other").number, std::nullopt);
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
