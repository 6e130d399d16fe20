// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_DOCUMENT_H
#define DML_DOCUMENT_H

#include <string>
#include <vector>

namespace ns3::dml::detail
{

/// A YAML value that knows where it was written. Aliases are expanded, so editing one changes no
/// other.
struct Document
{
    enum class Kind : uint8_t
    {
        Null,
        Scalar,
        List,
        Map,
    };

    static constexpr size_t MAX_BYTES = size_t{64} << 20;
    static constexpr size_t MAX_VALUES = 4'000'000;
    static constexpr size_t MAX_DEPTH = 32;

    Kind kind = Kind::Null;
    /// Its key in the map that holds it.
    std::string key;
    std::string text;
    std::vector<Document> children;
    /// 0 for what came from an override.
    uint32_t line = 0;

    const Document* Find(const std::string& childKey) const;
    /// Makes this a map if it is none, and adds a null value if it lacks the key.
    Document& GetOrAdd(const std::string& childKey);
};

Document ReadDocument(const std::string& path);
/// @param name What errors call the text.
Document ParseDocument(std::string text, const std::string& name);

/// Applies "key.path=value". A list's item is chosen by its position or by its `name`.
void ApplyOverride(Document& root, const std::string& assignment);

std::string FormatDocument(const Document& root);

} // namespace ns3::dml::detail

#endif // DML_DOCUMENT_H
