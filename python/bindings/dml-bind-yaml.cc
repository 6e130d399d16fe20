// SPDX-License-Identifier: GPL-2.0-only

// The scenario loader's YAML reader, so that an experiment's files read as a scenario does.

#include "dml-bindings.h"

#include "ns3/dml-document.h"

namespace ns3::dml::python
{
namespace
{

/// The line, and None, text, or a list or dict of such pairs.
py::tuple
ConvertDocument(const detail::Document& document)
{
    using Kind = detail::Document::Kind;
    py::object value = py::none();
    if (document.kind == Kind::Scalar)
    {
        value = py::str(document.text);
    }
    else if (document.kind == Kind::List)
    {
        py::list items;
        for (const detail::Document& item : document.children)
        {
            items.append(ConvertDocument(item));
        }
        value = items;
    }
    else if (document.kind == Kind::Map)
    {
        py::dict entries;
        for (const detail::Document& entry : document.children)
        {
            entries[py::bytes(entry.key).attr("decode")("utf-8", "replace")] =
                ConvertDocument(entry);
        }
        value = entries;
    }
    return py::make_tuple(document.line, value);
}

} // namespace

void
BindYaml(py::module_& module)
{
    module.def("read_yaml",
               [](const std::string& path) { return ConvertDocument(detail::ReadDocument(path)); });
    module.def("parse_yaml", [](const std::string& text, const std::string& name) {
        return ConvertDocument(detail::ParseDocument(text, name));
    });
}

} // namespace ns3::dml::python
