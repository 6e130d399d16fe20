// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PYTHON_PART_H
#define DML_PYTHON_PART_H

#include "dml-bindings.h"

#include "ns3/object.h"

namespace ns3::dml::python
{

/// The part of a policy, compressor or congestion control that is written in Python.
class PythonPart
{
  public:
    /// As a parameter's text, it leaves the class's own default.
    static constexpr const char* DEFAULT = "(default)";

    virtual ~PythonPart();

    void SetParameter(const std::string& name, const std::string& text);

  protected:
    /**
     * What ns3dml.core.registry makes for @p owner's TypeId. The GIL must be held. It is made on
     * first use, because an exception inside ns-3's object construction would leak.
     */
    const py::object& GetAdapter(const Object& owner) const;

  private:
    std::map<std::string, std::string> m_parameters;
    mutable py::object m_adapter;
};

/// @name Each gives a new TypeId its parent and constructor.
/// @{
TypeId DefinePolicy(TypeId type);
TypeId DefineCompressor(TypeId type);
TypeId DefineInterference(TypeId type);
TypeId DefineCongestionControl(TypeId type);
/// @}

} // namespace ns3::dml::python

#endif // DML_PYTHON_PART_H
