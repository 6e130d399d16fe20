// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PLUGIN_H
#define DML_PLUGIN_H

#include <functional>
#include <string>

namespace ns3::dml
{

/// Loads a shared library for good, so that what it registers is known by name. Throws Error if it
/// cannot. A Python file needs a program that runs under the ns3dml package.
void LoadPlugin(const std::string& path);

namespace detail
{

/// Sets what LoadPlugin does with a Python file.
void SetPythonLoader(std::function<void(const std::string& path)> loader);

/// For a program that does not run under Python yet: its loader starts it anew there. Without a
/// loader this throws Error, which names @p what.
void RequirePython(const std::string& what);

} // namespace detail
} // namespace ns3::dml

#endif // DML_PLUGIN_H
