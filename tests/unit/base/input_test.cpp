#include "base/input.h"
#include <fmt/core.h>

#include <rapidcheck/gtest.h>

#include <array>
#include <filesystem>

#include "base/chunks.h"
#include "base/compression.h"
#include "base/json_reader.h"
#include "base/lines.h"
#include "base/threads.h"
#include "support/support.h"

namespace spent {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

std::string decoded(std::string_view bytes) { return Input::from_bytes(bytes, "input").read_all(); }

std::string numbered_lines(int count) {
  std::string text;
  for (int line = 1; line <= count; ++line) text += std::to_string(line) + "\n";
  return text;
}

class Compressor : public testing::TestWithParam<const char*> {
 protected:
  static std::string packed(const std::string& text) {
    const test::Scratch scratch;
    return test::shell(GetParam() + " -c "s + scratch.write("plain", text)).out;
  }
  const std::string text_ = numbered_lines(50'000);
};

TEST_P(Compressor, IsUndoneThroughConcatenatedStreams) {
  EXPECT_EQ(decoded(packed(text_) + packed("more\n")), text_ + "more\n");
}

TEST_P(Compressor, CutStreamGivesAPrefixAndSaysSo) {
  const std::string whole = packed(text_);
  Input input = Input::from_bytes(std::string_view(whole).substr(0, whole.size() - 5), "input");
  EXPECT_TRUE(text_.starts_with(input.read_all()));
  EXPECT_TRUE(input.cut_short());
}

TEST_P(Compressor, ChangedByteIsAnError) {
  std::string whole = packed(text_);
  whole[whole.size() / 2] ^= 1;
  EXPECT_THAT(test::error_of([&] { decoded(whole); }), HasSubstr("damaged"));
}

TEST_P(Compressor, BytesAfterTheEndAreNamedAndLoseNothing) {
  for (const std::string& tail : {"copy finished\n"s, "\n"s, "\0\0\0\0"s}) {
    const std::string bytes = packed("a;b 1\n") + tail;
    Input input = Input::from_bytes(bytes, "input");
    EXPECT_EQ(input.read_all(), "a;b 1\n");
    EXPECT_EQ(input.fault_at_end().empty(), !tail.starts_with("copy"));
  }
}

TEST_P(Compressor, StreamCutInsideItsMagicNumberSaysSo) {
  const std::string bytes = packed("a\n") + packed("b\n").substr(0, 1);
  Input input = Input::from_bytes(bytes, "input");
  EXPECT_EQ(input.read_all(), "a\n");
  EXPECT_TRUE(input.cut_short());
}

INSTANTIATE_TEST_SUITE_P(Input, Compressor, testing::Values("gzip", "zstd", "xz -1", "bzip2"));

TEST(Input, ZstdMayOpenWithAnySkippableFrame) {
  const std::string frame = test::shell("echo text | zstd").out;
  for (char first = 0x50; first <= 0x5f; ++first)
    EXPECT_EQ(decoded(first + "\x2a\x4d\x18\x04\0\0\0note"s + frame), "text\n");
}

TEST(Input, UndoesBomsUtf16AndLoneCarriageReturns) {
  EXPECT_EQ(decoded("\xef\xbb\xbfx\n"), "x\n");
  EXPECT_EQ(decoded("\xff\xfex\0\xe9\0\x3d\xd8\x00\xde\n\0"s), "xé😀\n");
  EXPECT_EQ(decoded("\xfe\xff\0x\0\n"s), "x\n");
  EXPECT_THAT(test::error_of([] { decoded("\xff\xfe\x00\xdex\0"s); }),
              HasSubstr("starts as UTF-16 but is not"));
  EXPECT_EQ(decoded("a\rb\r"), "a\nb\n");
  EXPECT_EQ(decoded("a\rb\rc\n"), "a\rb\rc\n");
}

TEST(Input, FileThatShrinksIsAnError) {
  const test::Scratch scratch;
  const std::string path = scratch.write("log", numbered_lines(100'000));
  Input input = Input::open(path);
  input.peek(10);
  std::filesystem::resize_file(path, 100'000);
  EXPECT_THAT(test::error_of([&] { input.read_all(); }), HasSubstr("shrank"));
}

/// A source that cannot go back, and gives a few bytes at a time.
class Trickle final : public ByteSource {
 public:
  explicit Trickle(std::string_view bytes, std::size_t step = 1000) : rest_(bytes), step_(step) {}

  std::size_t read(char* into, std::size_t size) override {
    const std::size_t count = rest_.copy(into, std::min(size, step_));
    rest_.remove_prefix(count);
    return count;
  }

 private:
  std::string_view rest_;
  std::size_t step_;
};

RC_GTEST_PROP(Input, DecodesTheSameWhereverReadsEnd, ()) {
  const std::string utf16 = "\xff\xfex\0\x3d\xd8\x00\xde\n\0"s;
  const auto cut = *rc::gen::inRange<std::size_t>(0, utf16.size());
  const std::string packed = gzip(utf16.substr(0, cut)) + gzip(utf16.substr(cut));
  const auto step = *rc::gen::inRange<std::size_t>(1, 40);
  RC_ASSERT(Input(std::make_unique<Trickle>(packed, step), "pipe").read_all() == "x😀\n");
}

TEST(Input, RewindsToItsMarkPastABanner) {
  const test::Scratch scratch;
  for (const int lines : {0, 3, 50'000}) {
    const std::string text = numbered_lines(lines);
    const std::string packed = gzip("banner\n" + text);
    for (Input& input :
         std::array{Input::open(scratch.write("file", packed)), Input::from_bytes(packed, "bytes"),
                    Input(std::make_unique<Trickle>(packed), "pipe")}) {
      input.peek(100'000);
      input.skip(7);
      input.mark();
      EXPECT_EQ(input.read_all(), text) << input.name();
      input.rewind();
      EXPECT_EQ(input.read_all(), text) << input.name();
    }
  }
}

TEST(Threads, LeaveTheCallersCoresAlone) {
  const unsigned cores = threads_for(0);
  for (int round = 0; round < 500; ++round) in_parallel(4, 4, [](std::size_t /*index*/) {});
  EXPECT_EQ(threads_for(0), cores);
}

TEST(Input, DecompressionIsBoundByMemoryAndNotByItsRatio) {
  const std::string member = test::shell("head -c 20M /dev/zero | zstd").out;
  std::string bomb;
  for (int copy = 0; copy < 100; ++copy) bomb += member;
  const auto mebibytes_read = [&](bool keep) {
    Input input = Input::from_bytes(bomb, "bomb");
    std::vector<std::string> kept;
    int count = 0;
    for (std::string block(1 << 20, '\0'); input.fill(block.data(), block.size()) > 0; ++count) {
      if (keep) kept.push_back(block);
    }
    return count;
  };
  EXPECT_EQ(mebibytes_read(false), 2000);
  EXPECT_THAT(test::error_of([&] { mebibytes_read(true); }),
              HasSubstr("memory beyond the limit of 1024 MiB"));
}

TEST(Lines, AreNumberedAndTellAMissingEnd) {
  Input input = Input::from_bytes("a\r\n\nb", "input");
  LineReader lines(input);
  std::vector<std::string> seen;
  for (std::string_view line; lines.next(line);) {
    seen.push_back(fmt::format("{}:{}:{}", lines.number(), line, lines.unterminated()));
  }
  EXPECT_THAT(seen, testing::ElementsAre("1:a:false", "2::false", "3:b:true"));
}

class Collector final : public ChunkWorker {
 public:
  explicit Collector(std::string& joined) : joined_(joined) {}
  void parse(std::string_view text) override {
    if (text.find('!') != std::string_view::npos) throw Error(std::string(text));
    text_ = text;
  }
  void merge(std::uint64_t first_line) override {
    EXPECT_EQ(first_line, 1 + count_newlines(joined_));
    EXPECT_TRUE(joined_.empty() || joined_.ends_with('\n'));
    joined_ += text_;
  }

 private:
  std::string& joined_;
  std::string_view text_;
};

std::string through_chunks(std::string_view text, unsigned threads, std::size_t bytes) {
  Input input = Input::from_bytes(text, "input");
  std::string joined;
  map_chunks(input, {.threads = threads, .bytes = bytes},
             [&] { return std::make_unique<Collector>(joined); });
  return joined;
}

RC_GTEST_PROP(Chunks, ArriveWholeAndInOrder, ()) {
  const auto text = *rc::gen::container<std::string>(rc::gen::element('a', 'b', ' ', '\n'));
  RC_ASSERT(through_chunks(text, *rc::gen::inRange(1U, 5U), *rc::gen::inRange<std::size_t>(1, 20)) == text);
}

TEST(Chunks, FirstErrorInInputOrderIsRethrown) {
  EXPECT_EQ(test::error_of([] { through_chunks("aa\nbb\n1!\n2!\n3!\n", 3, 3); }), "1!\n");
}

TEST(Chunks, ReadersThatCountTheirOwnLinesNameTheRightOne) {
  for (const auto& [first, repeated] :
       {std::pair("sample.interval=1000\n", "\"f\" \"g\"\r\n"),
        {"03/01/2026 01:00:00;Q;1.s;queue=a\n", "03/01/2026 01:00:00;Q;2.s;queue=a\r\n"}}) {
    std::string text = first;
    for (int pair = 0; pair < 30'000; ++pair) text.append(repeated).append(repeated);
    EXPECT_THAT(test::error_of([&] { test::load_text(text + "damage\n", {.strict = true}); }),
                HasSubstr(":60002: "));
  }
}

TEST(Chunks, EndlessLineIsRefusedWithItsNumber) {
  const std::string text = "a\n" + std::string(std::size_t{200} << 20, 'x');
  EXPECT_THAT(test::error_of([&] { through_chunks(text, 1, 1 << 20); }),
              HasSubstr("input:2: a line or record is beyond the limit of 64 MiB"));
}

class NumberPaths final : public JsonVisitor {
 public:
  void number(const JsonPath& path, double number) override {
    for (std::size_t level = 0; level < path.depth(); ++level) seen += fmt::format("/{}", path[level]);
    seen += fmt::format("={} ", number);
  }
  std::string seen;
};

std::pair<std::string, JsonEnd> visit_json(std::string_view text) {
  Input input = Input::from_bytes(text, "input");
  NumberPaths visitor;
  const JsonEnd end = read_json(input, visitor);
  return {visitor.seen, end};
}

TEST(Json, ValuesFollowOneAnotherPastOtherLines) {
  const auto [seen, end] = visit_json("{\"a\": [{\"b\": 1}, 2.5e-1]}\n%%% OK\n{\"c\": 3}\n$ ");
  EXPECT_EQ(seen, "/a//b=1 /a/=0.25 /c=3 ");
  EXPECT_EQ(end.status, JsonEnd::Status::complete);
}

TEST(Json, CutNumberIsNotDelivered) {
  const auto [seen, end] = visit_json("[1,\n23");
  EXPECT_EQ(seen, "/=1 ");
  EXPECT_EQ(end.status, JsonEnd::Status::truncated);
}

TEST(Json, ErrorNamesItsLine) {
  const JsonEnd end = visit_json("[1,\n2 3]").second;
  EXPECT_EQ(end.status, JsonEnd::Status::invalid);
  EXPECT_EQ(end.line, 2U);
}

}  // namespace
}  // namespace spent
