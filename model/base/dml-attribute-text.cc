// SPDX-License-Identifier: GPL-2.0-only

#include "dml-attribute-text.h"

#include "dml-error.h"
#include "dml-text.h"
#include "dml-units.h"

#include "ns3/boolean.h"
#include "ns3/double.h"
#include "ns3/integer.h"
#include "ns3/queue-size.h"
#include "ns3/string.h"
#include "ns3/type-id.h"
#include "ns3/uinteger.h"

#include <algorithm>
#include <cmath>

namespace ns3::dml::detail
{
namespace
{

template <typename Value>
bool
Holds(const AttributeChecker& checker)
{
    return DynamicCast<Value>(checker.Create()) != nullptr;
}

uint64_t
ParseCountOrBytes(const std::string& text)
{
    return !text.empty() && (text.back() == 'B' || text.back() == 'b') ? ParseBytes(text)
                                                                       : ParseCount(text);
}

Ptr<AttributeValue>
ParseEnum(const AttributeChecker& checker, const std::string& text)
{
    RequireKnown("", "value", text, SplitWords(checker.GetUnderlyingTypeInformation(), "|"));
    return checker.CreateValidValue(StringValue(text));
}

Ptr<AttributeValue>
ParseAttributeValue(const AttributeChecker& checker, const std::string& text)
{
    if (Holds<StringValue>(checker))
    {
        return Create<StringValue>(text);
    }
    if (Holds<BooleanValue>(checker))
    {
        return Create<BooleanValue>(ParseFlag(text));
    }
    if (Holds<UintegerValue>(checker))
    {
        return Create<UintegerValue>(ParseCountOrBytes(text));
    }
    if (Holds<IntegerValue>(checker))
    {
        const bool negative = text.rfind('-', 0) == 0;
        const auto size = static_cast<int64_t>(ParseCountOrBytes(text.substr(negative ? 1 : 0)));
        return Create<IntegerValue>(negative ? -size : size);
    }
    if (Holds<DoubleValue>(checker))
    {
        return Create<DoubleValue>(ParseReal(text));
    }
    if (Holds<TimeValue>(checker))
    {
        return Create<TimeValue>(ParseTime(text));
    }
    if (Holds<DataRateValue>(checker))
    {
        return Create<DataRateValue>(DataRate(std::llround(std::min(ParseRate(text), 0x1p62))));
    }
    if (Holds<QueueSizeValue>(checker))
    {
        const bool packets = !text.empty() && text.back() == 'p';
        const uint64_t size =
            packets ? ParseCount(text.substr(0, text.size() - 1)) : ParseBytes(text);
        return size > UINT32_MAX
                   ? nullptr
                   : Create<QueueSizeValue>(QueueSize(packets ? PACKETS : BYTES, size));
    }
    if (TypeId type; Holds<TypeIdValue>(checker))
    {
        return TypeId::LookupByNameFailSafe(text, &type) ? Create<TypeIdValue>(type) : nullptr;
    }
    if (checker.GetValueTypeName().find("EnumValue") != std::string::npos)
    {
        return ParseEnum(checker, text);
    }
    throw Error("an attribute of type " + checker.GetValueTypeName() +
                " cannot be checked here; set it from C++");
}

} // namespace

Ptr<AttributeValue>
ParseAttribute(const AttributeChecker& checker, const std::string& text)
{
    Ptr<AttributeValue> value = ParseAttributeValue(checker, text);
    if (!value || !checker.Check(*value))
    {
        throw Error(Quote(text) + " is not allowed; it takes " +
                    checker.GetUnderlyingTypeInformation());
    }
    return value;
}

} // namespace ns3::dml::detail
