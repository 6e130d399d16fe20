// SPDX-License-Identifier: GPL-2.0-only

#include "dml-python-part.h"

namespace ns3::dml::python
{

PythonPart::~PythonPart()
{
    const py::gil_scoped_acquire held;
    m_adapter = py::object();
}

void
PythonPart::SetParameter(const std::string& name, const std::string& text)
{
    if (text != DEFAULT)
    {
        m_parameters[name] = text;
    }
}

const py::object&
PythonPart::GetAdapter(const Object& owner) const
{
    if (!m_adapter)
    {
        m_adapter = py::module_::import("ns3dml.core.registry")
                        .attr("create_adapter")(owner.GetInstanceTypeId().GetName(), m_parameters);
    }
    return m_adapter;
}

} // namespace ns3::dml::python
