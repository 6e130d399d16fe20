// SPDX-License-Identifier: GPL-2.0-only

#include "dml-chakra-nodes.h"

#include "ns3/dml-error.h"

#include <functional>
#include <protozero/pbf_reader.hpp>
#include <string_view>

namespace ns3::dml::detail
{

namespace
{

using protozero::pbf_wire_type;
using protozero::tag_and_type;

constexpr uint32_t
AsVarint(uint32_t field)
{
    return tag_and_type(field, pbf_wire_type::varint);
}

constexpr uint32_t
AsBytes(uint32_t field)
{
    return tag_and_type(field, pbf_wire_type::length_delimited);
}

/// The present field is one number, or many that are packed.
void
AppendNumbers(protozero::pbf_reader& fields, std::vector<uint64_t>& list)
{
    if (fields.wire_type() == pbf_wire_type::varint)
    {
        list.push_back(fields.get_uint64());
        return;
    }
    for (const uint64_t number : fields.get_packed_uint64())
    {
        list.push_back(number);
    }
}

/// The fields' numbers are those of Chakra's et_def.proto.
void
ReadChakraAttribute(protozero::pbf_reader fields, ChakraNode& node)
{
    std::string name;
    std::optional<int64_t> number;
    std::optional<std::string> text;
    protozero::pbf_reader flags;
    while (fields.next())
    {
        switch (fields.tag_and_type())
        {
        case AsBytes(1):
            name = fields.get_string();
            break;
        case AsVarint(7):
        case AsVarint(9):
        case AsVarint(11):
        case AsVarint(13):
        case AsVarint(27):
            number = fields.get_int64();
            break;
        case AsVarint(15):
        case AsVarint(17):
            number = fields.get_sint64();
            break;
        case tag_and_type(19, pbf_wire_type::fixed32):
            number = fields.get_fixed32();
            break;
        case tag_and_type(23, pbf_wire_type::fixed32):
            number = fields.get_sfixed32();
            break;
        case tag_and_type(21, pbf_wire_type::fixed64):
        case tag_and_type(25, pbf_wire_type::fixed64):
            number = fields.get_sfixed64();
            break;
        case AsBytes(28):
            flags = fields.get_message();
            break;
        case AsBytes(29):
            text = fields.get_string();
            break;
        default:
            fields.skip();
        }
    }
    while (name == "involved_dim" && flags.next())
    {
        const bool isList =
            flags.tag_and_type() == AsVarint(1) || flags.tag_and_type() == AsBytes(1);
        isList ? AppendNumbers(flags, node.dimensions) : flags.skip();
    }
    if (number)
    {
        node.numbers[name] = *number;
    }
    if (text)
    {
        node.texts[name] = *text;
    }
}

ChakraNode
ReadChakraNode(protozero::pbf_reader fields)
{
    ChakraNode node;
    while (fields.next())
    {
        switch (fields.tag_and_type())
        {
        case AsVarint(1):
            node.id = fields.get_uint64();
            break;
        case AsBytes(2):
            node.name = fields.get_string();
            break;
        case AsVarint(3):
            node.type = fields.get_uint64();
            break;
        case AsVarint(4):
        case AsBytes(4):
            AppendNumbers(fields, node.controlDependencies);
            break;
        case AsVarint(5):
        case AsBytes(5):
            AppendNumbers(fields, node.dataDependencies);
            break;
        case AsVarint(7):
            node.microseconds = fields.get_uint64();
            break;
        case AsBytes(8):
            if (protozero::pbf_reader inputs = fields.get_message();
                inputs.next(1, pbf_wire_type::length_delimited))
            {
                node.inputs = inputs.get_string();
            }
            break;
        case AsBytes(10):
            ReadChakraAttribute(fields.get_message(), node);
            break;
        default:
            fields.skip();
        }
    }
    return node;
}

} // namespace

std::optional<uint64_t>
ChakraNode::FindCount(const std::string& attribute) const
{
    const auto found = numbers.find(attribute);
    if (found != numbers.end() && found->second < 0)
    {
        throw Error("its " + attribute + " is negative");
    }
    return found == numbers.end() ? std::nullopt : std::optional<uint64_t>(found->second);
}

void
ParseChakraNodes(std::string_view bytes, const std::function<void(ChakraNode)>& take)
{
    const char* next = bytes.data();
    const char* const end = next + bytes.size();
    uint64_t record = 0;
    try
    {
        // The first record is the metadata, which even an empty trace has.
        do
        {
            const uint64_t length = protozero::decode_varint(&next, end);
            if (length > static_cast<uint64_t>(end - next))
            {
                throw Error(Concat("the file is cut off in record ",
                                   record + 1,
                                   ", or is no Chakra trace"));
            }
            const protozero::pbf_reader fields(next, length);
            next += length;
            if (record > 0)
            {
                take(ReadChakraNode(fields));
            }
            ++record;
        } while (next != end);
    }
    catch (const protozero::exception&)
    {
        throw Error(Concat("record ",
                           record + 1,
                           " is damaged or cut off, or the file is no Chakra trace"));
    }
}

} // namespace ns3::dml::detail
