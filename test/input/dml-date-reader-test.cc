// SPDX-License-Identifier: GPL-2.0-only

#include "dml-test-support.h"

#include "ns3/dml-date-reader.h"

namespace ns3::dml::test
{

using detail::DateReader;

TEST(DateReader, ReadsEachSpelling)
{
    // date -u -d '2017-10-09 19:01:55' +%s
    constexpr long double EXPECTED = 1'507'575'715;
    for (const char* text : {"2017-10-09 19:01:55",
                             "2017-10-09T19:01:55Z",
                             "2017/10/9 19:01:55.000",
                             "20171009T190155Z",
                             "2017-10-10 03:01:55+08:00",
                             "2017-10-09 13:31:55 -0530",
                             "2017-10-09 20:01:55 GMT+1",
                             "09.10.2017 19:01:55",
                             "09.10.17 19:01:55",
                             "9 Oct 2017 19:01:55 UTC",
                             "09-Oct-17 19:01:55",
                             "Monday, October 9, 2017 7:01:55 PM",
                             "Mon, 09 Oct 2017 19:01:55 GMT",
                             "OCT 9 2017, 7:01:55 pm",
                             "Mon Oct  9 19:01:55 2017"})
    {
        EXPECT_TRUE(DateReader::LooksLikeDate(text)) << text;
        EXPECT_EQ(DateReader().Read(text), EXPECTED) << text;
    }
    EXPECT_EQ(DateReader().Read("1970-01-02 12:00:01,5 AM"), 86401.5);
    EXPECT_EQ(DateReader().Read("2.1.1970"), 86400);
    // January to August have 243 days.
    EXPECT_EQ(DateReader().Read("1 Sept 1970 at 1:00"), 243 * 86400 + 3600);
}

TEST(DateReader, TellsDatesFromNumbers)
{
    for (const char* text :
         {"", "2017", "1.5", "1,5 ms", "1.5e-3", "1.5E+09", "1e-3 s", "1.234.567", "-5"})
    {
        EXPECT_FALSE(DateReader::LooksLikeDate(text)) << text;
    }
    for (const char* text : {"2017-10-09", "9.10.2017", "10/9/17", "Oct 9, 2017"})
    {
        EXPECT_TRUE(DateReader::LooksLikeDate(text)) << text;
    }
}

TEST(DateReader, LearnsOrIsToldTheOrder)
{
    EXPECT_EQ(DateReader("dmy").Read("02/01/1970"), 86400);
    EXPECT_EQ(DateReader("mdy").Read("02/01/1970"), 31 * 86400);
    EXPECT_EQ(DateReader("ymd").Read("70/01/02"), 86400);
    EXPECT_THAT([] { DateReader().Read("02/01/1970"); },
                FailsWith("say `date_order: dmy` or `date_order: mdy`"));
    EXPECT_THAT([] { DateReader().Read("29/10/17"); },
                FailsWith("say `date_order: dmy` or `date_order: ymd`"));
    DateReader dates;
    EXPECT_EQ(dates.Read("01/13/1970"), 12 * 86400);
    EXPECT_EQ(dates.Read("02/01/1970"), 31 * 86400);
    EXPECT_THAT([&] { dates.Read("13/01/1970"); }, FailsWith("in another order"));
}

TEST(DateReader, RefusesWhatIsNoDate)
{
    for (const char* text : {"2017-02-29",
                             "2017-13-01",
                             "2017-10",
                             "2011-10",
                             "Tue Oct  9 19:01:55 2017",
                             "2017-10-09 24:00",
                             "2017-10-09 13:00 PM",
                             "2017-10-09 07:",
                             "2017-10-09 07:01 PST",
                             "2017-10-09 07:01+25:00",
                             "1:02:03",
                             "Smarch 9 2017"})
    {
        EXPECT_THAT([&] { DateReader().Read(text); }, FailsWith(text));
    }
    EXPECT_THAT([] { DateReader("", "CET"); }, FailsWith("time_zone: 'CET' is neither"));
    EXPECT_THAT([] { DateReader("ydm"); }, FailsWith("date_order: unknown order"));
}

} // namespace ns3::dml::test
