// SPDX-License-Identifier: GPL-2.0-only

// Gives each Python class an ns-3 TypeId, so that it is chosen by name, and takes attributes,
// exactly as a C++ class does.

#include "dml-python-part.h"

#include "ns3/dml-compressor.h"
#include "ns3/dml-congestion-control.h"
#include "ns3/dml-interference.h"
#include "ns3/dml-policies.h"
#include "ns3/string.h"

namespace ns3::dml::python
{
namespace
{

struct Role
{
    TypeId base;
    TypeId (*define)(TypeId type);
};

const Role&
GetRole(const std::string& name)
{
    static const std::map<std::string, Role> roles{
        {"queue", {QueuePolicy::GetTypeId(), DefinePolicy}},
        {"placement", {PlacementPolicy::GetTypeId(), DefinePolicy}},
        {"priority", {PriorityPolicy::GetTypeId(), DefinePolicy}},
        {"compressor", {Compressor::GetTypeId(), DefineCompressor}},
        {"interference", {InterferenceModel::GetTypeId(), DefineInterference}},
        {"cc", {CongestionControl::GetTypeId(), DefineCongestionControl}}};
    return roles.at(name);
}

class ParameterAccessor : public AttributeAccessor
{
  public:
    explicit ParameterAccessor(std::string name)
        : m_name(std::move(name))
    {
    }

    bool Set(ObjectBase* object, const AttributeValue& value) const override
    {
        dynamic_cast<PythonPart&>(*object).SetParameter(
            m_name,
            dynamic_cast<const StringValue&>(value).Get());
        return true;
    }

    // clang-format off
    bool Get(const ObjectBase*, AttributeValue&) const override { return false; }
    bool HasGetter() const override { return false; }
    bool HasSetter() const override { return true; }

    // clang-format on

  private:
    std::string m_name;
};

/// A TypeId keeps its attributes for good, while a class may be defined anew. So each is text, and
/// the class that has the name now is asked.
class ParameterChecker : public AttributeChecker
{
  public:
    ParameterChecker(std::string type, std::string name)
        : m_type(std::move(type)),
          m_name(std::move(name))
    {
    }

    bool Check(const AttributeValue& value) const override
    {
        const auto* text = dynamic_cast<const StringValue*>(&value);
        if (text == nullptr || text->Get() == PythonPart::DEFAULT)
        {
            return text != nullptr;
        }
        const py::gil_scoped_acquire held;
        return GetRegistry().attr("accepts")(m_type, m_name, text->Get()).cast<bool>();
    }

    std::string GetUnderlyingTypeInformation() const override
    {
        const py::gil_scoped_acquire held;
        return GetRegistry().attr("describe")(m_type, m_name).cast<std::string>();
    }

    bool Copy(const AttributeValue& source, AttributeValue& destination) const override
    {
        return MakeStringChecker()->Copy(source, destination);
    }

    // clang-format off
    std::string GetValueTypeName() const override { return "ns3::StringValue"; }
    bool HasUnderlyingTypeInformation() const override { return true; }
    Ptr<AttributeValue> Create() const override { return ns3::Create<StringValue>(); }

    // clang-format on

  private:
    static py::module_ GetRegistry()
    {
        return py::module_::import("ns3dml.core.registry");
    }

    std::string m_type;
    std::string m_name;
};

/// @param parameters Each one's help, by its name.
void
AddName(const std::string& roleName,
        const std::string& name,
        const std::string& typeName,
        const std::map<std::string, std::string>& parameters)
{
    const Role& role = GetRole(roleName);
    TypeId type;
    if (!TypeId::LookupByNameFailSafe(typeName, &type))
    {
        type = role.define(TypeId(typeName));
    }
    for (const auto& [parameter, help] : parameters)
    {
        if (TypeId::AttributeInformation known; !type.LookupAttributeByName(parameter, &known))
        {
            type.AddAttribute(parameter,
                              help,
                              StringValue(PythonPart::DEFAULT),
                              Create<ParameterAccessor>(parameter),
                              Create<ParameterChecker>(typeName, parameter));
        }
    }
    detail::RegisterName(role.base, name, type);
}

void
RemoveName(const std::string& role, const std::string& name, const std::string& typeName)
{
    detail::UnregisterName(GetRole(role).base, name, TypeId::LookupByName(typeName));
}

} // namespace

void
BindRegistry(py::module_& module)
{
    module.def("add_name", AddName);
    module.def("remove_name", RemoveName);
    module.def("is_users_name", [](const std::string& role, const std::string& name) {
        const std::vector<TypeId> types = detail::GetRegisteredTypes(GetRole(role).base, name);
        return !std::all_of(types.begin(), types.end(), detail::IsBuiltIn);
    });
}

} // namespace ns3::dml::python
