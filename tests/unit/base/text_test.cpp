#include "base/text.h"

#include <rapidcheck/gtest.h>

#include "base/json_reader.h"
#include "base/json_writer.h"
#include "base/scan.h"
#include "base/units.h"
#include "support/support.h"
#include "views/table.h"

namespace spent {
namespace {

TEST(Text, BadBytesAreReadAsLatin1) {
  EXPECT_EQ(to_utf8("gr\xf6\xdf"
                    "e \xa3 größe"),
            "größe £ größe");
}

TEST(Text, NamesStayText) {
  EXPECT_EQ(visible("a\x1b[2J\n\xc2\x9b"), "a\\x1b[2J\\n\\x9b");
  EXPECT_EQ(escape_xml("<a href=\"x\">&'\x01"), "&lt;a href=&quot;x&quot;&gt;&amp;&#39;\\x01");
  EXPECT_EQ(csv_cell("=1+2"), "'=1+2");
  EXPECT_EQ(csv_cell("say \"hi\", twice"), "\"say \"\"hi\"\", twice\"");
  EXPECT_EQ(shell_word("it's"), "'it'\\''s'");
  EXPECT_EQ(shell_word("a\n\xe9.R"), "$'a\\x0a\\xe9.R'");
  EXPECT_EQ(views::escape_markdown("a|<b>"), "a\\|\\<b\\>");
}

TEST(Text, ElidesByColumnsNotBytes) {
  EXPECT_EQ(display_width("合計ö"), 5U);
  EXPECT_EQ(elide_middle("abcdefghij", 6), "ab…hij");
  EXPECT_EQ(elide_middle("合計合計合計", 8), "合…合計");
}

RC_GTEST_PROP(Text, ElisionNeverExceedsItsWidth, (const std::string& bytes)) {
  const auto width = *rc::gen::inRange<std::size_t>(0, 30);
  RC_ASSERT(display_width(elide_middle(visible(bytes), width)) <= width);
}

RC_GTEST_PROP(Text, AnyBytesMakeValidJson, (const std::string& bytes)) {
  Output out;
  JsonWriter(out).value(Value::Array{bytes});
  RC_ASSERT(is_utf8(out.text()));
  RC_ASSERT(*parse_json(out.text())[0].text() == to_utf8(bytes));
}

TEST(Numbers, MustFitAndBeFinite) {
  EXPECT_EQ(parse_integer("18446744073709551615"), UINT64_MAX);
  EXPECT_EQ(parse_integer("18446744073709551616"), std::nullopt);
  EXPECT_EQ(parse_integer("12x"), std::nullopt);
  EXPECT_EQ(parse_number("5.0e-2"), 0.05);
  EXPECT_EQ(parse_number("inf"), std::nullopt);
  EXPECT_EQ(parse_local_number("52,5"), 52.5);
}

TEST(Units, AreShownToThreeFigures) {
  EXPECT_EQ(format_quantity(1'240'000, unit::kMicroseconds), "1.24 s");
  EXPECT_EQ(format_quantity(999.9, unit::kMicroseconds), "1.00 ms");
  EXPECT_EQ(format_quantity(5400, unit::kSeconds), "90.0 min");
  EXPECT_EQ(format_quantity(452'015'304, unit::kBytes), "431 MiB");
  EXPECT_EQ(format_quantity(-1'234'567, unit::kCount), "-1,234,567");
  EXPECT_EQ(format_quantity(0.0001, unit::kFraction), "<0.1%");
  EXPECT_EQ(format_exact(3e15), "3000000000000000");
}

std::string rendered(views::TableFormat format, std::size_t width = 100) {
  const views::Table table =
      views::Table::of({{.key = "name", .heading = "function"},
                        {.key = "bytes", .heading = "alloc", .unit = "bytes"},
                        {.heading = "calls", .unit = "count", .drop_order = 1}},
                       {{"Data.Map.Strict.Internal.insertWith", 2048, 7}, {"-", Value(), 1200}});
  Output out;
  write_table(out, table, format, {.width = width});
  return out.text();
}

TEST(Table, IsAsWideAsItsLastRowHoweverLong) {
  constexpr std::size_t kRows = 10'001;
  const views::Table table{
      {{.heading = "n", .unit = "count"}}, kRows, [](std::size_t row) { return views::Table::Cells{row}; }};
  Output out;
  write_table(out, table, views::TableFormat::table);
  EXPECT_THAT(out.text(), testing::StartsWith("     n\n     0\n     1\n"));
  EXPECT_THAT(out.text(), testing::EndsWith(" 9,999\n10,000\n"));
  EXPECT_EQ(out.text().size(), 7 * (kRows + 1));
}

TEST(Table, DropsAndElidesToFit) {
  EXPECT_EQ(rendered(views::TableFormat::table),
            "function                                alloc  calls\n"
            "Data.Map.Strict.Internal.insertWith  2.00 KiB      7\n"
            "-                                           -  1,200\n");
  EXPECT_EQ(rendered(views::TableFormat::table, 25),
            "function            alloc\n"
            "Data.Ma…ertWith  2.00 KiB\n"
            "-                       -\n");
}

TEST(Table, IsExactForPrograms) {
  EXPECT_EQ(rendered(views::TableFormat::csv), "name,bytes\nData.Map.Strict.Internal.insertWith,2048\n'-,\n");
  EXPECT_EQ(
      rendered(views::TableFormat::ndjson),
      "{\"name\":\"Data.Map.Strict.Internal.insertWith\",\"bytes\":2048}\n{\"name\":\"-\",\"bytes\":null}\n");
}

}  // namespace
}  // namespace spent
