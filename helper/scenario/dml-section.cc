// SPDX-License-Identifier: GPL-2.0-only

#include "dml-section.h"

#include "ns3/dml-text.h"

#include <algorithm>
#include <filesystem>

namespace ns3::dml::detail
{
namespace
{

uint32_t
NarrowTo32Bits(uint64_t value, std::string_view text)
{
    if (value > UINT32_MAX)
    {
        throw Error(Quote(text) + " is too large");
    }
    return value;
}

} // namespace

const Syntax<std::string> TEXT{[](std::string_view text) { return std::string(text); },
                               [](const std::string& text) { return text; }};
const Syntax<bool> FLAG{ParseFlag,
                        [](const bool& on) { return std::string(on ? "true" : "false"); }};
const Syntax<uint32_t> COUNT{
    [](std::string_view text) { return NarrowTo32Bits(ParseCount(text), text); },
    [](const uint32_t& count) { return std::to_string(count); }};
const Syntax<uint64_t> LARGE_COUNT{ParseCount,
                                   [](const uint64_t& count) { return std::to_string(count); }};
const Syntax<double> REAL{ParseReal, [](const double& number) { return FormatExact(number); }};
const Syntax<uint32_t> PACKET_SIZE{
    [](std::string_view text) { return NarrowTo32Bits(ParseBytes(text), text); },
    [](const uint32_t& bytes) { return std::to_string(bytes) + "B"; }};
const Syntax<uint64_t> SIZE{ParseBytes, [](const uint64_t& bytes) { return FormatBytes(bytes); }};
const Syntax<double> RATE{ParseRate, [](const double& rate) { return FormatRate(rate); }};
const Syntax<Time> TIME{ParseTime, [](const Time& time) { return FormatTime(time); }};

Section::Section(const Document& source,
                 Document& resolved,
                 const std::string& file,
                 std::string path)
    : m_source(source),
      m_resolved(resolved),
      m_file(file),
      m_path(std::move(path))
{
    if (source.kind != Document::Kind::Map && source.kind != Document::Kind::Null)
    {
        Fail("", "expected keys with values, as in {key: value}");
    }
    resolved.kind = Document::Kind::Map;
}

void
Section::AllowOnly(const std::vector<std::string>& keys) const
{
    for (const Document& entry : m_source.children)
    {
        if (std::count(keys.begin(), keys.end(), entry.key) == 0)
        {
            if (entry.kind == Document::Kind::Null && entry.key.find(':') != std::string::npos)
            {
                throw LocatedError(GetPlace(entry.key),
                                   m_path,
                                   Quote(entry.key) + " needs a space after the colon");
            }
            throw LocatedError(GetPlace(entry.key),
                               m_path,
                               DescribeUnknown("key", entry.key, keys));
        }
    }
}

std::vector<std::string>
Section::GetKeys() const
{
    std::vector<std::string> keys;
    for (const Document& entry : m_source.children)
    {
        keys.push_back(entry.key);
    }
    return keys;
}

Document::Kind
Section::GetKind(const std::string& key) const
{
    const Document* value = m_source.Find(key);
    return value == nullptr ? Document::Kind::Null : value->kind;
}

bool
Section::Has(const std::string& key) const
{
    return GetKind(key) != Document::Kind::Null;
}

bool
Section::IsLeftBlank(const std::string& key) const
{
    const Document* value = m_source.Find(key);
    return value != nullptr && value->kind == Document::Kind::Null && value->line != 0;
}

void
Section::RequireKey(const std::string& key) const
{
    if (!Has(key))
    {
        Fail(key, "a value is required");
    }
}

const std::string&
Section::GetScalar(const Document& value, const std::string& key) const
{
    if (value.kind != Document::Kind::Scalar)
    {
        Fail(key, "expected a single value");
    }
    return value.text;
}

std::string
Section::Choose(const std::string& key, const std::vector<std::string>& choices)
{
    std::string choice = Get(key, TEXT, choices.front());
    Blame([&] { RequireKnown(key, key, choice, choices); });
    return choice;
}

std::vector<std::string>
Section::GetTexts(const std::string& key)
{
    std::vector<std::string> texts;
    if (!Has(key))
    {
        return texts;
    }
    if (GetKind(key) != Document::Kind::List)
    {
        Fail(key, "expected a list, such as [0, 1]");
    }
    const std::vector<Document>& items = m_source.Find(key)->children;
    for (const Document& item : items)
    {
        texts.push_back(GetScalar(item, key));
    }
    GetResolved(key, Document::Kind::List).children = items;
    return texts;
}

std::vector<std::vector<std::string>>
Section::GetTextLists(const std::string& key)
{
    std::vector<std::vector<std::string>> lists;
    if (!Has(key))
    {
        return lists;
    }
    const std::vector<Document>& items = m_source.Find(key)->children;
    const auto isList = [](const Document& item) { return item.kind == Document::Kind::List; };
    if (!isList(*m_source.Find(key)) || !std::all_of(items.begin(), items.end(), isList))
    {
        return {GetTexts(key)};
    }
    for (const Document& item : items)
    {
        lists.emplace_back();
        for (const Document& text : item.children)
        {
            lists.back().push_back(GetScalar(text, key));
        }
    }
    GetResolved(key, Document::Kind::List).children = items;
    return lists;
}

std::vector<uint32_t>
Section::GetCounts(const std::string& key)
{
    std::vector<uint32_t> counts;
    for (const std::string& text : GetTexts(key))
    {
        counts.push_back(Blame([&] { return COUNT.parse(text); }, key));
    }
    return counts;
}

std::pair<std::string, std::string>
Section::ResolvePath(const std::string& key, const std::string& given) const
{
    namespace fs = std::filesystem;
    fs::path path = fs::path(m_file).parent_path() / given;
    // A path on the command line may have been completed by the shell, from the working folder.
    if (std::error_code ignored; m_source.Find(key)->line == 0 && !fs::exists(path, ignored))
    {
        path = given;
    }
    std::error_code failure;
    const fs::path absolute = fs::canonical(path, failure);
    if (failure)
    {
        Fail(key, "cannot read " + Quote(path.string()) + ": " + failure.message());
    }
    m_log->paths[m_isOfTable ? m_file : ""].emplace(given, path);
    return {path.string(), absolute.string()};
}

std::string
Section::RequirePath(const std::string& key)
{
    const auto [path, absolute] = ResolvePath(key, Require(key, TEXT));
    Record(key, absolute);
    return path;
}

std::string
Section::RequireCompletedPath(const std::string& key,
                              std::string (*complete)(const std::string& path))
{
    const std::string given = Require(key, TEXT);
    const std::string beside = std::filesystem::path(m_file).parent_path() / given;
    const std::string ending = complete(beside).substr(beside.size());
    const std::filesystem::path path =
        ResolvePath(key,
                    ending.empty() && m_source.Find(key)->line == 0 ? complete(given)
                                                                    : given + ending)
            .first;
    // A link keeps its name, since the files that belong with it lie beside that.
    Record(key,
           (std::filesystem::canonical(std::filesystem::absolute(path).parent_path()) /
            path.filename())
               .string());
    return path;
}

void
Section::NoteCompanion(const std::string& named, const std::string& other) const
{
    m_log->paths[named].emplace(std::filesystem::path(other).filename(), other);
}

std::vector<std::string>
Section::GetPaths(const std::string& key)
{
    std::vector<std::string> paths = GetTexts(key);
    for (size_t i = 0; i < paths.size(); ++i)
    {
        std::tie(paths[i], GetResolved(key, Document::Kind::List).children[i].text) =
            ResolvePath(key, paths[i]);
    }
    return paths;
}

Section
Section::Derive(const Document& source, Document& resolved, std::string path) const
{
    Section section(source, resolved, m_file, std::move(path));
    section.m_isOfTable = m_isOfTable;
    section.m_log = m_log;
    return section;
}

Section
Section::ForTable(const Document& row, Document& resolved, const std::string& file) const
{
    Section section(row, resolved, file);
    section.m_isOfTable = true;
    section.m_log = m_log;
    return section;
}

Section
Section::RecordingInto(Document& resolved) const
{
    return Derive(m_source, resolved, m_path);
}

Section
Section::GetSection(const std::string& key)
{
    static const Document missing{Document::Kind::Null, "", "", {}, 1};
    const Document* value = m_source.Find(key);
    return Derive(value == nullptr ? missing : *value,
                  GetResolved(key, Document::Kind::Map),
                  GetPath(key));
}

std::vector<Section>
Section::GetSections(const std::string& key)
{
    std::vector<Section> sections;
    if (!Has(key))
    {
        return sections;
    }
    if (GetKind(key) != Document::Kind::List)
    {
        Fail(key, "expected a list, with a dash before each item");
    }
    const std::vector<Document>& items = m_source.Find(key)->children;
    std::vector<Document>& resolved = GetResolved(key, Document::Kind::List).children;
    resolved.resize(items.size());
    for (size_t i = 0; i < items.size(); ++i)
    {
        sections.push_back(Derive(items[i], resolved[i], Concat(GetPath(key), '[', i, ']')));
    }
    return sections;
}

Document&
Section::GetResolved(const std::string& key, Document::Kind kind)
{
    Document& value = m_resolved.GetOrAdd(key);
    value.kind = kind;
    return value;
}

void
Section::Record(const std::string& key, const std::string& text)
{
    GetResolved(key, Document::Kind::Scalar).text = text;
}

void
Section::Record(const Document& value)
{
    GetResolved(value.key, value.kind) = value;
}

const Document&
Section::GetSource() const
{
    return m_source;
}

const ScenarioLog&
Section::GetLog() const
{
    return *m_log;
}

void
Section::Note(const std::string& note) const
{
    if (std::count(m_log->notes.begin(), m_log->notes.end(), note) == 0)
    {
        m_log->notes.push_back(note);
    }
}

std::string
Section::GetPlace(const std::string& key) const
{
    const Document* value = key.empty() ? nullptr : m_source.Find(key);
    const uint32_t line = (value == nullptr ? m_source : *value).line;
    return line == 0 ? m_file + " (--set)" : Concat(m_file, ':', line);
}

std::string
Section::GetPath(const std::string& key) const
{
    const std::string shown = IsPrintable(key) ? key : Quote(key);
    return m_path.empty() || key.empty() ? m_path + shown : m_path + '.' + shown;
}

void
Section::Warn(const std::string& key, const std::string& cause) const
{
    detail::Warn(LocatedError(GetPlace(key), GetPath(key), cause).what());
}

void
Section::Fail(const std::string& key, const std::string& cause) const
{
    throw LocatedError(GetPlace(key), GetPath(key), cause);
}

} // namespace ns3::dml::detail
