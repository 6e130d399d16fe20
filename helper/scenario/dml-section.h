// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SECTION_H
#define DML_SECTION_H

#include "dml-document.h"

#include "ns3/dml-located-error.h"
#include "ns3/dml-units.h"

#include <algorithm>
#include <any>
#include <map>
#include <memory>
#include <optional>
#include <set>

namespace ns3::dml::detail
{

/// How one kind of value is written in a scenario.
template <typename T>
struct Syntax
{
    T (*parse)(std::string_view text);
    std::string (*format)(const T& value);
};

extern const Syntax<std::string> TEXT;
extern const Syntax<bool> FLAG;
extern const Syntax<uint32_t> COUNT;
extern const Syntax<uint64_t> LARGE_COUNT;
extern const Syntax<double> REAL;
extern const Syntax<uint32_t> PACKET_SIZE;
extern const Syntax<uint64_t> SIZE;
extern const Syntax<double> RATE;
extern const Syntax<Time> TIME;

/// What reading a scenario has gathered, for all its sections.
struct ScenarioLog
{
    /// How the files were read, for the user.
    std::vector<std::string> notes;
    /// By the job table that names them, or "" for the scenario: each path as given and as opened.
    std::map<std::string, std::set<std::pair<std::string, std::string>>> paths;
    /// For Section::ReadOnce.
    std::map<std::string, std::any> contents;
};

/**
 * One map of a scenario, being read. Its errors name the file, line and key. Each value that it
 * hands out, defaults included, is copied to a second document, which becomes scenario.yaml.
 *
 * A section must be finished before its parent is read further.
 */
class Section
{
  public:
    Section(const Document& source,
            Document& resolved,
            const std::string& file,
            std::string path = "");

    /// Fails for any other key, and suggests the nearest.
    void AllowOnly(const std::vector<std::string>& keys) const;
    std::vector<std::string> GetKeys() const;
    bool Has(const std::string& key) const;
    /// Whether the file holds the key with no value, or with `null` or `~`.
    bool IsLeftBlank(const std::string& key) const;
    Document::Kind GetKind(const std::string& key) const;

    template <typename T>
    std::optional<T> Find(const std::string& key, const Syntax<T>& syntax)
    {
        if (!Has(key))
        {
            return std::nullopt;
        }
        const std::string& text = GetScalar(*m_source.Find(key), key);
        Record(key, text);
        return Blame([&] { return syntax.parse(text); }, key);
    }

    template <typename T>
    T Get(const std::string& key, const Syntax<T>& syntax, const T& fallback)
    {
        if (!Has(key))
        {
            Record(key, syntax.format(fallback));
        }
        return Find(key, syntax).value_or(fallback);
    }

    template <typename T>
    T Require(const std::string& key, const Syntax<T>& syntax)
    {
        RequireKey(key);
        return *Find(key, syntax);
    }

    /// The first of @p choices is the default.
    std::string Choose(const std::string& key, const std::vector<std::string>& choices);

    template <typename T>
    T ChooseValue(const std::string& key, const std::vector<std::pair<std::string, T>>& choices)
    {
        std::vector<std::string> names;
        names.reserve(choices.size());
        for (const auto& choice : choices)
        {
            names.push_back(choice.first);
        }
        return choices[std::find(names.begin(), names.end(), Choose(key, names)) - names.begin()]
            .second;
    }

    /// Empty if the key is missing.
    std::vector<std::string> GetTexts(const std::string& key);
    /// A list of lists, or one list, which then is the only item.
    std::vector<std::vector<std::string>> GetTextLists(const std::string& key);
    std::vector<uint32_t> GetCounts(const std::string& key);
    /// A file's path, which the scenario gives relative to itself.
    std::string RequirePath(const std::string& key);
    std::vector<std::string> GetPaths(const std::string& key);
    /// As RequirePath, for a path to which @p complete may add an ending.
    std::string RequireCompletedPath(const std::string& key,
                                     std::string (*complete)(const std::string& path));
    /// Says that reading the file @p named has led to @p other, in the same folder.
    void NoteCompanion(const std::string& named, const std::string& other) const;

    /// Calls @p read only if no section of the scenario has asked for @p id yet, so that a file
    /// that many jobs name is read once.
    template <typename Read>
    auto ReadOnce(const std::string& id, Read read)
    {
        std::any& value = m_log->contents[id];
        if (!value.has_value())
        {
            value = read();
        }
        return std::any_cast<decltype(read())>(value);
    }

    /// The same map, with the values that it hands out copied to @p resolved instead.
    Section RecordingInto(Document& resolved) const;
    /// A row of the job table @p file, which belongs to the same scenario.
    Section ForTable(const Document& row, Document& resolved, const std::string& file) const;
    /// An empty section if the key is missing.
    Section GetSection(const std::string& key);
    std::vector<Section> GetSections(const std::string& key);

    void RequireKey(const std::string& key) const;
    /// Sets what scenario.yaml holds for @p key.
    void Record(const std::string& key, const std::string& text);
    /// The same for a value of any kind, under its own key.
    void Record(const Document& value);
    const Document& GetSource() const;
    const ScenarioLog& GetLog() const;
    /// Tells the user how a file was read, unless that is done.
    void Note(const std::string& note) const;
    void Warn(const std::string& key, const std::string& cause) const;
    [[noreturn]] void Fail(const std::string& key, const std::string& cause) const;

    /// Runs @p action, and places its Error at @p key or else at the key that the Error names.
    template <typename Action>
    auto Blame(Action action, const std::string& key = "") const
    {
        return detail::Blame(*this, key, action);
    }

  private:
    Section Derive(const Document& source, Document& resolved, std::string path) const;
    const std::string& GetScalar(const Document& value, const std::string& key) const;
    /// The path to open, and the absolute one to record.
    std::pair<std::string, std::string> ResolvePath(const std::string& key,
                                                    const std::string& given) const;
    Document& GetResolved(const std::string& key, Document::Kind kind);
    std::string GetPlace(const std::string& key) const;
    std::string GetPath(const std::string& key) const;

    const Document& m_source;
    Document& m_resolved;
    const std::string& m_file;
    std::string m_path;
    bool m_isOfTable = false;
    std::shared_ptr<ScenarioLog> m_log = std::make_shared<ScenarioLog>();
};

} // namespace ns3::dml::detail

#endif // DML_SECTION_H
