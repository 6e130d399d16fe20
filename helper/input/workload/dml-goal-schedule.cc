// SPDX-License-Identifier: GPL-2.0-only

#include "dml-workload-formats.h"

#include "ns3/dml-text-file.h"
#include "ns3/dml-units.h"

#include <algorithm>
#include <map>
#include <memory>
#include <sstream>
#include <string_view>

namespace ns3::dml::detail
{

namespace
{

class GoalParser
{
  public:
    GoalParser(const std::string& path, long double secondsPerUnit)
        : m_place{path, 0},
          m_nanoseconds(static_cast<double>(secondsPerUnit * 1e9L))
    {
    }

    std::shared_ptr<RankPrograms> Parse(std::string text)
    {
        BlankComments(text);
        std::istringstream lines(text);
        for (std::string line; std::getline(lines, line);)
        {
            ++m_place.line;
            Blame(m_place, "", [&] { ReadLine(line); });
        }
        if (m_rank || m_isRead.empty())
        {
            m_place.Fail("",
                         m_rank ? Concat("the file is cut off within rank ", *m_rank)
                                : "`num_ranks N` is missing");
        }
        if (const auto missing = std::find(m_isRead.begin(), m_isRead.end(), false);
            missing != m_isRead.end())
        {
            m_place.Fail("",
                         Concat("rank ",
                                missing - m_isRead.begin(),
                                " of ",
                                m_isRead.size(),
                                " is missing; the file may be cut off"));
        }
        return m_programs;
    }

  private:
    void BlankComments(std::string& text) const
    {
        for (size_t at = 0; (at = text.find('/', at)) != std::string::npos; ++at)
        {
            const bool isBlock = text[at + 1] == '*';
            if (isBlock || text[at + 1] == '/')
            {
                const size_t end = text.find(isBlock ? "*/" : "\n", at + 2);
                const size_t stop =
                    end == std::string::npos ? text.size() : end + (isBlock ? 2 : 0);
                std::replace_if(
                    &text[at],
                    &text[stop],
                    [](char letter) { return letter != '\n'; },
                    ' ');
            }
        }
    }

    /// Braces and a label's colon need no blanks around them.
    void ReadLine(std::string_view line)
    {
        m_words.clear();
        for (size_t at = 0; (at = line.find_first_not_of(" \t;,\"", at)) != std::string_view::npos;)
        {
            const size_t length = std::max<size_t>(1, line.find_first_of(" \t;,\":{}", at) - at);
            const std::string_view word = m_words.emplace_back(line.substr(at, length));
            at += word.size();
        }
        for (m_next = 0; m_next < m_words.size();)
        {
            m_rank ? ReadStatement() : ReadOutsideRank();
        }
    }

    bool Accept(std::string_view keyword)
    {
        const bool isThere = m_next < m_words.size() && ToLower(m_words[m_next]) == keyword;
        m_next += isThere ? 1 : 0;
        return isThere;
    }

    std::string_view Take(const char* what)
    {
        if (m_next == m_words.size())
        {
            throw Error(Concat("the line ends where ", what, " should follow"));
        }
        return m_words[m_next++];
    }

    void Expect(const char* keyword)
    {
        if (!Accept(keyword))
        {
            throw Error(Concat("expected `", keyword, "`, not ", Quote(Take(keyword))));
        }
    }

    uint32_t TakeNumber(const char* what, uint32_t most, bool mayBeAny = false)
    {
        const std::string_view word = Take(what);
        if (mayBeAny && word == "-1")
        {
            return Operation::ANY;
        }
        const uint64_t number = ParseCount(word);
        if (number > most)
        {
            throw Error(Concat(what, " is at most ", most, ", not ", number));
        }
        return number;
    }

    void ReadOutsideRank()
    {
        constexpr uint32_t MOST_RANKS = 1'000'000;
        if (m_isRead.empty() && Accept("num_ranks"))
        {
            m_isRead.resize(TakeNumber("the number of ranks", MOST_RANKS));
            m_programs->programs.resize(m_isRead.size());
            for (uint32_t rank = 0; rank < m_isRead.size(); ++rank)
            {
                m_programs->ranks.push_back({rank});
            }
        }
        else if (m_isRead.empty())
        {
            // A title.
            m_next = m_words.size();
        }
        else
        {
            Expect("rank");
            m_rank = TakeNumber("a rank", m_isRead.size() - 1);
            if (m_isRead[*m_rank])
            {
                throw Error(Concat("rank ", *m_rank, " is given twice"));
            }
            m_isRead[*m_rank] = true;
            m_program = &m_programs->programs[*m_rank];
            m_labels.clear();
        }
    }

    OperationId FindLabel(std::string_view label) const
    {
        const auto found = m_labels.find(label);
        if (found == m_labels.end())
        {
            throw Error("the label " + Quote(label) +
                        " is not defined before this line, in this rank");
        }
        return found->second;
    }

    void ReadStatement()
    {
        if (Accept("{"))
        {
            return;
        }
        if (Accept("}"))
        {
            m_rank.reset();
            return;
        }
        const std::string_view first = Take("a statement");
        if (const bool isOnStart = Accept("irequires"); isOnStart || Accept("requires"))
        {
            m_program->edges.push_back({FindLabel(Take("a label")), FindLabel(first), isOnStart});
            return;
        }
        const bool hasLabel = Accept(":");
        m_next -= hasLabel ? 0 : 1;
        if (hasLabel && !m_labels.emplace(first, m_program->operations.size()).second)
        {
            throw Error("the label " + Quote(first) + " is given twice in this rank");
        }
        CheckOperationCount(++m_count, 0);
        Operation& operation = m_program->operations.emplace_back(ReadOperation());
        operation.label = m_program->labels.size();
        m_program->labels.push_back(hasLabel ? std::string(first) : Concat("line ", m_place.line));
    }

    Operation ReadOperation()
    {
        constexpr uint32_t MOST_CPU = 254;
        const std::string verb = ToLower(Take("an operation"));
        RequireKnown("", "operation", verb, {"send", "recv", "calc"});
        if (verb == "calc")
        {
            Operation compute = Operation::MakeCompute(
                m_nanoseconds * static_cast<double>(ParseCount(Take("a time"))));
            compute.stream = 1 + (Accept("cpu") ? TakeNumber("a cpu", MOST_CPU) : 0);
            return compute;
        }
        const bool isSend = verb == "send";
        const std::string size = ToLower(Take("a size"));
        const uint64_t bytes =
            ParseCount(size.back() == 'b' ? size.substr(0, size.size() - 1) : size);
        Accept("b");
        Expect(isSend ? "to" : "from");
        const uint32_t peer = TakeNumber("a rank", Operation::ANY - 1, !isSend);
        const uint32_t tag = Accept("tag") ? TakeNumber("a tag", Operation::ANY - 1, !isSend) : 0;
        for (const char* ignored : {"cpu", "nic"})
        {
            if (Accept(ignored))
            {
                TakeNumber(ignored, UINT32_MAX);
            }
        }
        return Operation::MakeMessage(isSend ? Operation::Kind::Send : Operation::Kind::Receive,
                                      peer,
                                      tag,
                                      bytes,
                                      TrafficKind::Other);
    }

    FileLine m_place;
    double m_nanoseconds;
    std::shared_ptr<RankPrograms> m_programs = std::make_shared<RankPrograms>();
    /// By rank.
    std::vector<bool> m_isRead;
    uint32_t m_count = 0;
    /// @name Of the rank that is open.
    /// @{
    std::optional<uint32_t> m_rank;
    Program* m_program = nullptr;
    std::map<std::string, OperationId, std::less<>> m_labels;
    /// @}
    std::vector<std::string_view> m_words;
    size_t m_next = 0;
};

} // namespace

WorkloadFile
ParseGoalSchedule(const std::string& path, std::string text, long double secondsPerUnit)
{
    WorkloadFile file;
    file.model.workload =
        MakeFixedWorkload(GoalParser(path, secondsPerUnit).Parse(WithPlainSpaces(std::move(text))),
                          path);
    file.format = "goal";
    file.description = Concat("a GOAL schedule of ",
                              file.model.workload->ranks,
                              " ranks; each sends by its own NIC, and a send ends when it is "
                              "delivered and takes no time of a cpu");
    return file;
}

} // namespace ns3::dml::detail
