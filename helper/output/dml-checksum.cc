// SPDX-License-Identifier: GPL-2.0-only

#include "dml-checksum.h"

#include "ns3/dml-error.h"

#include <fstream>
#include <iomanip>
#include <vector>
#include <zlib.h>

namespace ns3::dml::detail
{

std::string
ChecksumFile(const std::filesystem::path& file)
{
    if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored))
    {
        return "";
    }
    std::ifstream stream(file, std::ios::binary);
    std::vector<char> block(1 << 16);
    uint64_t bytes = 0;
    uLong crc = 0;
    while (stream.read(block.data(), static_cast<std::streamsize>(block.size())).gcount() > 0)
    {
        bytes += stream.gcount();
        crc = crc32(crc, reinterpret_cast<const Bytef*>(block.data()), stream.gcount());
    }
    return stream.eof()
               ? Concat(bytes, " bytes, CRC-32 ", std::hex, std::setfill('0'), std::setw(8), crc)
               : "";
}

} // namespace ns3::dml::detail
