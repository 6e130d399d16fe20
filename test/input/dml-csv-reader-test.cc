// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-support.h"

#include "ns3/dml-csv-reader.h"
#include "ns3/dml-text-file.h"

#include <zlib.h>

namespace ns3::dml::test
{
namespace
{

using CsvRows = std::vector<std::tuple<std::string, uint64_t, double>>;

CsvRows
ReadCsvRows(const std::string& content)
{
    const TemporaryFolder folder;
    detail::CsvReader csv(detail::ReadTextFile(folder.Write("t.csv", content), 1 << 30), "t.csv");
    EXPECT_TRUE(csv.FindHeader({"num_gpu"}));
    const detail::CsvColumn id = csv.Find("id");
    const detail::CsvColumn gpus = csv.Find("num_gpu");
    const detail::CsvColumn time = csv.Find("time");
    CsvRows rows;
    while (csv.NextRow())
    {
        rows.emplace_back(csv.GetText(id),
                          csv.GetCount(gpus).value_or(0),
                          csv.GetNumber(time).value_or(0));
    }
    return rows;
}

std::string
WidenToUtf16(const std::string& ascii)
{
    std::string wide = "\xff\xfe";
    for (const char letter : ascii)
    {
        wide.append({letter, '\0'});
    }
    return wide;
}

} // namespace

TEST(CsvReader, ReadsTheSameTableHoweverItIsSaved)
{
    const std::vector<std::string> files{
        "id,num_gpu,time\na,1,0.5\nb,8,30\n",
        "\xef\xbb\xbfid,num_gpu,time\r\na,1,0.5\r\nb,8,30",
        "id,num_gpu,time\ra,1,0.5\rb,8,30\r",
        "id;num_gpu;time\na;1;0,5\nb;8;30\n",
        WidenToUtf16("id\tnum_gpu\ttime\r\na\t1\t0.5\r\nb\t8\t30\r\n"),
        "Jobs on 3.5\" disks\n\nID, Num GPU, Time (s)\n a , 1.0, 5e-1\n,,\nb,8,30,,\n\n",
        "\"time\",\"extra\",\"num_gpu\",\"id\"\n\"0.5\",\"x,y\",\"1\",\"a\"\n30,,8,b\n",
        "#id,num_gpu,time\na,1,0.5\n# c,2,3\n#one, two, three, four\nb,8,30\n"};
    for (const std::string& file : files)
    {
        EXPECT_EQ(ReadCsvRows(file), (CsvRows{{"a", 1, 0.5}, {"b", 8, 30}})) << file;
    }
}

TEST(CsvReader, KeepsQuotedTextAndTextInAnyEncoding)
{
    EXPECT_EQ(ReadCsvRows("id,num_gpu,time\n\"a,\"\"b\"\"\",1,0\n\"#1\",2,0\ncaf\xe9,3,0\n"),
              (CsvRows{{"a,\"b\"", 1, 0}, {"#1", 2, 0}, {"caf\xe9", 3, 0}}));
}

TEST(CsvReader, NamesTheLineAndColumnOfAFault)
{
    const std::vector<std::pair<std::string, std::string>> cases{
        {"id,num_gpu\na,1\xa0"
         "234\n",
         "t.csv:2: num_gpu: '1?234' (not UTF-8) is not a whole number"},
        {"num_gpu,Num GPU\n1,2\n", "t.csv:1: num_gpu: two columns"},
        {"id,num_gpu\n\"a\nb\",1\nc,x\n", "t.csv:4: num_gpu: 'x' is not a whole number"},
        {"id,num_gpu\na,1,2\n", "t.csv:2: the row has 3 cells"},
        {"id,num_gpu\n\"a,1\nb,2\n", "t.csv:2: a quotation mark is never closed"},
        {"id,num_gpu\n#a,1\n", "t.csv:2: '#a' could begin a comment or a row"},
        {"id,num_gpu\na,1.000\n", "t.csv:2: num_gpu: '1.000' is not a plain whole number"},
        {"num_gpu,time\n1,\"1,234\"\n", "t.csv:2: time: '1,234' could be a decimal"},
        {"num_gpu;time\n1;1.234\n", "t.csv:2: time: '1.234' could be a decimal"},
        {std::string("id,num_gpu\n\0", 12), "is not a text file"},
        {"\x1f\x8b\x08 cut short", "gzip data is damaged"}};
    for (const auto& fault : cases)
    {
        EXPECT_THAT([&] { ReadCsvRows(fault.first); }, FailsWith(fault.second));
    }
}

TEST(CsvReader, ReadsThousandsThatCannotBeDecimals)
{
    EXPECT_EQ(ReadCsvRows("id;num_gpu;time\na;1\u00a0234;12 345,5\n"),
              (CsvRows{{"a", 1234, 12345.5}}));
    EXPECT_EQ(
        ReadCsvRows("id;num_gpu;time\na;1.234.567;1.234,5\nid;num_gpu;time\nb;1,234,567;1,234.5\n"),
        (CsvRows{{"a", 1'234'567, 1234.5}, {"b", 1'234'567, 1234.5}}));
}

TEST(CsvReader, RefusesLongLinesAndTooManyOfThem)
{
    using detail::CsvReader;
    const std::string half(CsvReader::MAX_ROW_BYTES / 2, 'x');
    EXPECT_THAT([&] { ReadCsvRows("id,num_gpu\n" + half + half + ",1\n"); },
                FailsWith("t.csv:2: the row is longer than the limit of 1MiB"));
    EXPECT_THAT([&] { ReadCsvRows("id,num_gpu\n\"" + half + '\n' + half + "\",1\n"); },
                FailsWith("t.csv:2: the row is longer than the limit of 1MiB"));
    EXPECT_THAT([] { CsvReader(std::string(CsvReader::MAX_LINES + 1, '\n'), "t"); },
                FailsWith("more than the limit of 10000000 lines"));
}

TEST(CsvReader, AColumnsNameReachesAMessageWithoutControlCharacters)
{
    detail::CsvReader table("id,a\033b\n1,x\n", "t.csv");
    ASSERT_TRUE(table.FindHeader({"id"}) && table.NextRow());
    EXPECT_THAT([&] { table.GetCount(table.GetColumns().at(1)); },
                testing::ThrowsMessage<Error>(testing::ContainsRegex("t.csv:2: 'a[?]")));
}

TEST(TextFile, ReadsUtf16InEitherByteOrder)
{
    EXPECT_EQ(detail::DecodeText({"\xff\xfe\xe9\0\r\0\n\0", 8}, "t"), "\u00e9\n");
    EXPECT_EQ(detail::DecodeText({"\xfe\xff\0\xe9\0\r\0\n", 8}, "t"), "\u00e9\n");
}

TEST(TextFile, RefusesWhatIsOrUnpacksTooLarge)
{
    const TemporaryFolder folder;
    const std::string megabyte(1 << 20, 'x');
    gzFile file = gzopen(folder.Path("one.gz").c_str(), "wb");
    gzwrite(file, megabyte.data(), megabyte.size());
    gzclose(file);
    EXPECT_EQ(detail::ReadTextFile(folder.Path("one.gz"), megabyte.size()), megabyte);
    for (const std::string& path : {folder.Path("one.gz"), folder.Write("plain", megabyte)})
    {
        EXPECT_THAT([&] { detail::ReadTextFile(path, 1 << 19); },
                    FailsWith("more than the limit of 512KiB"));
    }
    std::string members;
    for (int i = 0; i < 100; ++i)
    {
        members += folder.Read("one.gz");
    }
    EXPECT_THAT([&] { detail::ReadTextFile(folder.Write("many.gz", members), 1 << 30); },
                FailsWith("unpacks to more than the limit of 200 times its size"));
}

} // namespace ns3::dml::test
