// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TEXT_FILE_H
#define DML_TEXT_FILE_H

#include <string>

namespace ns3::dml::detail
{

/**
 * A user's text file, which may be gzipped, with "\n" line ends and no byte-order mark. UTF-16
 * becomes UTF-8. Other bytes stay as they are, so a comment or an unused column may be in any
 * encoding. Throws Error if it is no text, is longer than @p mostBytes, or unpacks to far more than
 * any real file does.
 */
std::string ReadTextFile(const std::string& path, size_t mostBytes);

/// The same, but unpacked and no more.
std::string ReadFileBytes(const std::string& path, size_t mostBytes);

/// As ReadTextFile, for a file's unpacked bytes. @p path only names them in messages.
std::string DecodeText(std::string bytes, const std::string& path);

/// Spreadsheets and web pages leave no-break spaces around cells and between thousands.
std::string WithPlainSpaces(std::string text);

} // namespace ns3::dml::detail

#endif // DML_TEXT_FILE_H
