// SPDX-License-Identifier: GPL-2.0-only

#include "dml-attribute-defaults.h"

#include "ns3/dml-attribute-text.h"
#include "ns3/dml-error.h"
#include "ns3/dml-text.h"
#include "ns3/dml-units.h"
#include "ns3/double.h"

#include <algorithm>
#include <utility>

namespace ns3::dml::detail
{

void
ForEachDefault(const DefaultVisitor& visit)
{
    for (uint16_t i = 0; i < TypeId::GetRegisteredN(); ++i)
    {
        const TypeId type = TypeId::GetRegistered(i);
        for (size_t index = 0; index < type.GetAttributeN(); ++index)
        {
            const TypeId::AttributeInformation attribute = type.GetAttribute(index);
            if ((attribute.flags & TypeId::ATTR_CONSTRUCT) != 0 &&
                attribute.supportLevel != TypeId::SupportLevel::OBSOLETE)
            {
                visit(type, index, attribute);
            }
        }
    }
}

std::string
FormatDefault(const TypeId::AttributeInformation& attribute)
{
    // ns-3 would print these with six digits.
    if (const auto number = DynamicCast<const DoubleValue>(attribute.initialValue))
    {
        return FormatExact(number->Get());
    }
    if (const auto time = DynamicCast<const TimeValue>(attribute.initialValue))
    {
        return FormatTime(time->Get());
    }
    return attribute.initialValue->SerializeToString(attribute.checker);
}

AttributeDefault::AttributeDefault(const std::string& name, const std::string& text)
{
    std::vector<std::string> known;
    Ptr<const AttributeChecker> checker;
    ForEachDefault([&](TypeId type, size_t index, const TypeId::AttributeInformation& attribute) {
        if (known.emplace_back(type.GetAttributeFullName(index)) == name)
        {
            m_type = type;
            m_index = index;
            checker = attribute.checker;
        }
    });
    if (!checker)
    {
        throw Error(DescribeUnknown("attribute", name, known));
    }
    m_value = ParseAttribute(*checker, text);
}

AttributeDefault::AttributeDefault(TypeId type,
                                   size_t index,
                                   const Ptr<const AttributeValue>& value)
    : m_type(type),
      m_index(index),
      m_value(value)
{
}

void
AttributeDefault::Swap()
{
    m_type.SetAttributeInitialValue(
        m_index,
        std::exchange(m_value, m_type.GetAttribute(m_index).initialValue));
}

ScopedDefaults::ScopedDefaults(std::vector<AttributeDefault> defaults)
    : m_defaults(std::move(defaults))
{
    std::for_each(m_defaults.begin(), m_defaults.end(), std::mem_fn(&AttributeDefault::Swap));
}

ScopedDefaults::~ScopedDefaults()
{
    std::for_each(m_defaults.rbegin(), m_defaults.rend(), std::mem_fn(&AttributeDefault::Swap));
}

std::map<std::string, std::string>
ListModuleDefaults()
{
    std::map<std::string, std::string> defaults;
    ForEachDefault([&](TypeId type, size_t index, const TypeId::AttributeInformation& attribute) {
        if (type.GetGroupName() == "Dml")
        {
            defaults[type.GetAttributeFullName(index)] = FormatDefault(attribute);
        }
    });
    return defaults;
}

} // namespace ns3::dml::detail
