// SPDX-License-Identifier: GPL-2.0-only

#include "dml-text-file.h"

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"
#include "ns3/dml-units.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <memory>
#include <unistd.h>
#include <zlib.h>

namespace ns3::dml::detail
{
namespace
{

/// Tables shrink about tenfold in gzip, and nothing shrinks more than a thousandfold.
constexpr size_t MOST_GZIP_GROWTH = 200;
constexpr size_t SMALL_AT_ANY_GROWTH = size_t{64} << 20;

void
CheckFileSize(const std::string& path, size_t bytes, size_t mostBytes)
{
    if (bytes > mostBytes)
    {
        throw Error(Quote(path) + " holds more than the limit of " + FormatBytes(mostBytes));
    }
}

/// @param bytes They begin with the byte-order mark.
std::string
DecodeUtf16(const std::string& bytes)
{
    std::u16string units(bytes.size() / 2, 0);
    std::memcpy(units.data(), bytes.data(), 2 * units.size());
    if (units[0] != u'\ufeff')
    {
        swab(bytes.data(), units.data(), static_cast<ssize_t>(2 * units.size()));
    }
    return boost::locale::conv::utf_to_utf<char>(units);
}

} // namespace

std::string
ReadFileBytes(const std::string& path, size_t mostBytes)
{
    // zlib passes a file that is not gzipped through as it is.
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
    if (!file)
    {
        const std::string reason = std::strerror(errno);
        throw Error("cannot read " + Quote(path) + ": " + reason);
    }
    std::string bytes;
    std::error_code isNoRegularFile;
    if (const size_t stored = std::filesystem::file_size(path, isNoRegularFile); !isNoRegularFile)
    {
        CheckFileSize(path, stored, mostBytes);
        bytes.reserve(stored);
    }
    std::string block(1 << 16, '\0');
    for (int count = 0; (count = gzread(file.get(), block.data(), block.size())) > 0;)
    {
        CheckFileSize(path, bytes.size() + count, mostBytes);
        bytes.append(block, 0, count);
        // The offset is -1 in a pipe, which then has only the limit on its size.
        if (bytes.size() > SMALL_AT_ANY_GROWTH &&
            bytes.size() / MOST_GZIP_GROWTH > static_cast<size_t>(gzoffset(file.get())))
        {
            throw Error(Concat(Quote(path),
                               " unpacks to more than the limit of ",
                               MOST_GZIP_GROWTH,
                               " times its size; if that is meant, unpack it first"));
        }
    }
    const std::string systemReason = std::strerror(errno);
    if (int status = Z_OK; gzerror(file.get(), &status) != nullptr && status != Z_OK)
    {
        throw Error("cannot read " + Quote(path) + ": " +
                    (status == Z_ERRNO ? systemReason : "its gzip data is damaged or cut short"));
    }
    return bytes;
}

std::string
ReadTextFile(const std::string& path, size_t mostBytes)
{
    return DecodeText(ReadFileBytes(path, mostBytes), path);
}

std::string
DecodeText(std::string bytes, const std::string& path)
{
    const bool isUtf16 = bytes.rfind("\xff\xfe", 0) == 0 || bytes.rfind("\xfe\xff", 0) == 0;
    std::string text = isUtf16 ? DecodeUtf16(bytes) : std::move(bytes);
    if (text.find('\0') != std::string::npos)
    {
        throw Error(Quote(path) + " is not a text file");
    }
    text.erase(0, text.rfind("\ufeff", 0) == 0 ? 3 : 0);
    boost::replace_all(text, "\r\n", "\n");
    std::replace(text.begin(), text.end(), '\r', '\n');
    return text;
}

std::string
WithPlainSpaces(std::string text)
{
    boost::replace_all(text, "\u00a0", " ");
    boost::replace_all(text, "\u202f", " ");
    return text;
}

} // namespace ns3::dml::detail
