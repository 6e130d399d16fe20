// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TEXT_H
#define DML_TEXT_H

#include <string>
#include <string_view>
#include <vector>

namespace ns3::dml::detail
{

std::string_view Trim(std::string_view text);
std::string ToLower(std::string_view text);
std::string Join(const std::vector<std::string>& parts, std::string_view separator);
/// The runs of text between @p separators.
std::vector<std::string> SplitWords(std::string_view text, const char* separators = " ");

bool IsUtf8(std::string_view text);
/// Whether the text is UTF-8 without control characters, and so safe in a terminal or a file.
bool IsPrintable(std::string_view text);

/// The user's text for a message: in quotes, on one line and of bounded length.
std::string Quote(std::string_view text);

/// "unknown KIND 'NAME'; did you mean 'NEAREST'?", with the choices when they are few.
std::string DescribeUnknown(std::string_view kind,
                            std::string_view name,
                            const std::vector<std::string>& known);

/// Throws Error, for the setting @p key, unless @p name is one of the @p known of its @p kind.
void RequireKnown(const std::string& key,
                  std::string_view kind,
                  const std::string& name,
                  const std::vector<std::string>& known);

/// As printf's %.Nf, in any locale.
std::string FormatFixed(double value, int decimals);

/// The shortest text that reads back as the same number.
std::string FormatExact(double value);

} // namespace ns3::dml::detail

#endif // DML_TEXT_H
