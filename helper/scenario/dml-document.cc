// SPDX-License-Identifier: GPL-2.0-only

#include "dml-document.h"

#include "ns3/dml-located-error.h"
#include "ns3/dml-text-file.h"
#include "ns3/dml-text.h"

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/locale/utf.hpp>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

namespace ns3::dml::detail
{
namespace
{

using Kind = Document::Kind;

/// Names blanks that look like spaces but are none to YAML, for the end of a message.
std::string
DescribeOddBlanks(const std::string& text)
{
    std::istringstream lines(text);
    size_t number = 1;
    for (std::string line; std::getline(lines, line); ++number)
    {
        if (const size_t first = line.find_first_not_of(' ');
            first != std::string::npos && line[first] == '\t')
        {
            return Concat("; line ", number, " is indented with a tab, which must be spaces");
        }
        if (line.find("\xc2\xa0") != std::string::npos)
        {
            return Concat("; line ", number, " holds a no-break space");
        }
    }
    return "";
}

/// yaml-cpp writes U+FFFD for what is not UTF-8, and for Unicode's noncharacters.
bool
SurvivesWriting(const std::string& text)
{
    namespace utf = boost::locale::utf;
    for (auto next = text.begin(); next != text.end();)
    {
        const utf::code_point code = utf::utf_traits<char>::decode(next, text.end());
        if (code == utf::illegal || code == utf::incomplete || (code & 0xfffe) == 0xfffe ||
            (code >= 0xfdd0 && code <= 0xfdef))
        {
            return false;
        }
    }
    return true;
}

/// Builds a tree from the parser's events, within limits that keep aliases from filling the memory.
class DocumentBuilder : public YAML::EventHandler
{
  public:
    DocumentBuilder(std::string source, bool hasLines)
        : m_source(std::move(source)),
          m_hasLines(hasLines)
    {
    }

    Document Parse(std::string text)
    {
        // Before a last line end, yaml-cpp lets an open quotation swallow the rest of the file.
        text.erase(text.find_last_not_of(" \t\n") + 1);
        // Between brackets it may read all before it reports the first value.
        CheckLimits(std::count_if(text.begin(), text.end(), boost::is_any_of(",[{")), 0);
        std::istringstream stream(text);
        try
        {
            for (YAML::Parser parser(stream); parser.HandleNextDocument(*this);)
            {
            }
        }
        catch (const YAML::Exception& error)
        {
            m_line = error.mark.line + 1;
            Fail(error.msg == YAML::ErrorMsg::EOF_IN_SCALAR
                     ? "a quotation mark, here or above, is never closed"
                     : "not valid YAML: " + Quote(error.msg) + DescribeOddBlanks(text));
        }
        return std::move(m_root).value_or(Document());
    }

  private:
    using Mark = const YAML::Mark&;
    using Text = const std::string&;
    using Anchor = YAML::anchor_t;

    void OnDocumentStart(Mark mark) override
    {
        // At a comma outside brackets, yaml-cpp would begin empty documents without end.
        if (std::exchange(m_lastStart, mark.pos) == mark.pos)
        {
            throw YAML::ParserException(mark, "stray comma");
        }
    }

    void OnAlias(Mark mark, Anchor anchor) override
    {
        m_line = mark.line + 1;
        if (m_anchored.count(anchor) == 0)
        {
            Fail("an alias may not stand within the value that it names");
        }
        Count(m_anchored.at(anchor), m_open.size());
        Add(m_anchored.at(anchor));
    }

    // clang-format off
    void OnDocumentEnd() override {}
    void OnNull(Mark at, Anchor anchor) override { Open(Kind::Null, at, anchor); Close(); }
    void OnScalar(Mark at, Text, Anchor anchor, Text text) override { Open(Kind::Scalar, at, anchor, text); Close(); }
    void OnSequenceStart(Mark at, Text, Anchor anchor, YAML::EmitterStyle::value) override { Open(Kind::List, at, anchor); }
    void OnSequenceEnd() override { Close(); }
    void OnMapStart(Mark at, Text, Anchor anchor, YAML::EmitterStyle::value) override { Open(Kind::Map, at, anchor); }
    void OnMapEnd() override { Close(); }

    // clang-format on

    [[noreturn]] void Fail(const std::string& cause) const
    {
        throw LocatedError(m_hasLines ? Concat(m_source, ':', std::max(m_line, 1U)) : m_source,
                           "",
                           cause);
    }

    void CheckLimits(size_t values, size_t depth) const
    {
        if (values > Document::MAX_VALUES || m_bytes > Document::MAX_BYTES ||
            depth > Document::MAX_DEPTH)
        {
            Fail(Concat("with its aliases expanded, a scenario may hold ",
                        Document::MAX_VALUES,
                        " keys and values, ",
                        Document::MAX_BYTES >> 20,
                        " MiB and ",
                        Document::MAX_DEPTH,
                        " levels"));
        }
    }

    void Count(const Document& value, size_t depth)
    {
        m_bytes += value.key.size() + value.text.size();
        CheckLimits(m_values += value.key.empty() ? 1 : 2, depth);
        for (const Document& child : value.children)
        {
            Count(child, depth + 1);
        }
    }

    void Open(Kind kind, Mark mark, Anchor anchor, Text text = "")
    {
        m_line = mark.line + 1;
        if (!SurvivesWriting(text))
        {
            Fail(Quote(text) + " is not text that can be saved");
        }
        m_open.emplace_back(Document{kind, "", text, {}, m_hasLines ? m_line : 0}, anchor);
        Count(m_open.back().first, m_open.size() - 1);
    }

    void Close()
    {
        auto [value, anchor] = std::move(m_open.back());
        m_open.pop_back();
        if (value.kind == Kind::Map)
        {
            value.children = PairUp(std::move(value.children));
        }
        if (anchor != YAML::NullAnchor)
        {
            m_anchored[anchor] = value;
        }
        Add(std::move(value));
    }

    void Add(Document value)
    {
        if (!m_open.empty())
        {
            m_open.back().first.children.push_back(std::move(value));
        }
        else if (!m_root)
        {
            m_root = std::move(value);
        }
        else if (value.kind != Kind::Null)
        {
            m_line = value.line;
            Fail("a second YAML document begins here; a scenario is one");
        }
    }

    /// A map's entries, from its keys and values in turn. Those of `<<` fill the gaps.
    std::vector<Document> PairUp(std::vector<Document> items)
    {
        std::set<std::string> keys;
        std::vector<Document> entries;
        std::vector<Document> merged;
        for (size_t i = 0; i + 1 < items.size(); i += 2)
        {
            const Document& key = items[i];
            Document& value = items[i + 1];
            value.key = key.text;
            value.line = m_line = key.line;
            if (key.kind != Kind::Scalar || !keys.insert(key.text).second)
            {
                Fail(key.kind == Kind::Scalar ? "the key " + Quote(key.text) + " is given twice"
                                              : "a key must be a word");
            }
            if (key.text != "<<")
            {
                entries.push_back(std::move(value));
            }
            else
            {
                merged = value.kind == Kind::List ? value.children : std::vector<Document>{value};
            }
        }
        for (const Document& source : merged)
        {
            if (source.kind != Kind::Map)
            {
                m_line = source.line;
                Fail("<<: only maps can be merged");
            }
            std::copy_if(source.children.begin(),
                         source.children.end(),
                         std::back_inserter(entries),
                         [&keys](const Document& entry) { return keys.insert(entry.key).second; });
        }
        return entries;
    }

    std::string m_source;
    bool m_hasLines;
    /// The one that an error would be about.
    uint32_t m_line = 1;
    int m_lastStart = -1;
    size_t m_values = 0;
    size_t m_bytes = 0;
    /// The values that have begun and not ended, from the outermost.
    std::vector<std::pair<Document, Anchor>> m_open;
    std::map<Anchor, Document> m_anchored;
    std::optional<Document> m_root;
};

/// Null if @p parent is a list without such an item. A map gets the key if it lacks it.
Document*
Descend(Document& parent, const std::string& step)
{
    std::vector<Document>& children = parent.children;
    if (parent.kind == Kind::List)
    {
        for (size_t index = 0; index < children.size(); ++index)
        {
            if (step == std::to_string(index))
            {
                return &children[index];
            }
        }
        const auto named =
            std::find_if(children.begin(), children.end(), [&step](const Document& item) {
                return item.Find("name") != nullptr && item.Find("name")->text == step;
            });
        return named == children.end() ? nullptr : &*named;
    }
    return &parent.GetOrAdd(step);
}

void
Emit(YAML::Emitter& out, const Document& value)
{
    const auto isScalar = [](const Document& child) { return child.kind == Kind::Scalar; };
    switch (value.kind)
    {
    case Kind::Null:
        out << YAML::Null;
        break;
    case Kind::Scalar:
        out << value.text;
        break;
    case Kind::List:
        out << (std::all_of(value.children.begin(), value.children.end(), isScalar) ? YAML::Flow
                                                                                    : YAML::Block)
            << YAML::BeginSeq;
        std::for_each(value.children.begin(), value.children.end(), [&out](const Document& item) {
            Emit(out, item);
        });
        out << YAML::EndSeq;
        break;
    case Kind::Map:
        out << YAML::BeginMap;
        for (const Document& entry : value.children)
        {
            Emit(out << YAML::Key << entry.key << YAML::Value, entry);
        }
        out << YAML::EndMap;
        break;
    }
}

} // namespace

const Document*
Document::Find(const std::string& childKey) const
{
    const auto found =
        std::find_if(children.begin(), children.end(), [&childKey](const Document& child) {
            return child.key == childKey;
        });
    return found == children.end() ? nullptr : &*found;
}

Document&
Document::GetOrAdd(const std::string& childKey)
{
    if (kind != Kind::Map)
    {
        *this = {Kind::Map, key, "", {}, line};
    }
    const Document* found = Find(childKey);
    return found != nullptr ? children[found - children.data()]
                            : children.emplace_back(Document{Kind::Null, childKey, "", {}});
}

Document
ReadDocument(const std::string& path)
{
    return ParseDocument(ReadTextFile(path, Document::MAX_BYTES), path);
}

Document
ParseDocument(std::string text, const std::string& name)
{
    Document root = DocumentBuilder(name, true).Parse(std::move(text));
    root.line = std::max(root.line, 1U);
    return root;
}

void
ApplyOverride(Document& root, const std::string& assignment)
{
    const std::string place = "--set " + Quote(assignment);
    const size_t equals = assignment.find('=');
    if (equals == std::string::npos || equals == 0)
    {
        throw LocatedError(place, "", "expected key.path=value");
    }
    // Most likely a shell variable that is not set, which must not select the default unnoticed.
    if (Trim(assignment.substr(equals + 1)).empty())
    {
        throw LocatedError(place, "", "the value is missing; null restores the default");
    }
    std::string path = assignment.substr(0, equals);
    path.erase(std::remove(path.begin(), path.end(), ']'), path.end());
    std::replace(path.begin(), path.end(), '[', '.');

    Document* target = &root;
    std::istringstream steps(path);
    size_t depth = 0;
    for (std::string step; std::getline(steps, step, '.');)
    {
        if (target->kind == Kind::Scalar || ++depth > Document::MAX_DEPTH)
        {
            throw LocatedError(place,
                               "",
                               Quote(target->key) + " is a plain value and has no key " +
                                   Quote(step));
        }
        target = Descend(*target, step);
        if (target == nullptr)
        {
            throw LocatedError(place,
                               "",
                               "the list has no item " + Quote(step) +
                                   "; give a position from 0, or a name");
        }
    }
    Document value = DocumentBuilder(place, false).Parse(assignment.substr(equals + 1));
    value.key = target->key;
    *target = std::move(value);
}

std::string
FormatDocument(const Document& root)
{
    YAML::Emitter out;
    Emit(out, root);
    return std::string(out.c_str()) + '\n';
}

} // namespace ns3::dml::detail
