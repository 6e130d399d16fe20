// SPDX-License-Identifier: GPL-2.0-only

#include "dml-plugin.h"

#include "ns3/dml-error.h"
#include "ns3/dml-registry.h"
#include "ns3/dml-text.h"

#include <algorithm>
#include <dlfcn.h>
#include <filesystem>
#include <fstream>
#include <map>

namespace ns3::dml
{
namespace
{

std::function<void(const std::string&)> g_pythonLoader;

struct LoadedLibrary
{
    size_t contentHash;
    /// Why it must not be used; empty if it may.
    std::string refusal;
};

size_t
HashContent(const std::filesystem::path& file)
{
    std::ostringstream content;
    content << std::ifstream(file, std::ios::binary).rdbuf();
    return std::hash<std::string>()(content.str());
}

/// Where two libraries define one class, the first one's code would run under both names.
std::string
OpenLibrary(const std::filesystem::path& file, const std::string& path)
{
    static std::map<TypeId, std::string> owners;
    std::string refusal;
    detail::SetRegistrationFilter([&](TypeId type) {
        const std::string& owner = owners.emplace(type, file).first->second;
        if (owner != file)
        {
            refusal = "defines " + type.GetName() + ", as " + detail::Quote(owner) +
                      " does, which this process has loaded; rename the class, or use a process "
                      "for each";
        }
        return owner == file;
    });
    const bool isOpen = dlopen(file.c_str(), RTLD_NOW | RTLD_GLOBAL) != nullptr;
    detail::SetRegistrationFilter(nullptr);
    if (!isOpen)
    {
        throw Error("cannot load " + detail::Quote(path) + ": " + detail::Quote(dlerror()));
    }
    return refusal;
}

void
LoadLibrary(const std::filesystem::path& file, const std::string& path)
{
    static std::map<std::filesystem::path, LoadedLibrary> loaded;
    const size_t contentHash = HashContent(file);
    if (loaded.count(file) == 0)
    {
        // Such as the copy in a result folder, whose classes would clash with the original's.
        if (std::any_of(loaded.begin(), loaded.end(), [contentHash](const auto& other) {
                return other.second.contentHash == contentHash && other.second.refusal.empty();
            }))
        {
            return;
        }
        loaded.emplace(file, LoadedLibrary{contentHash, OpenLibrary(file, path)});
    }
    const LoadedLibrary& library = loaded.at(file);
    if (library.contentHash != contentHash)
    {
        throw Error(detail::Quote(path) + " has changed since this process loaded it, and a "
                                          "library cannot be replaced; start a new process");
    }
    if (!library.refusal.empty())
    {
        throw Error(detail::Quote(path) + " " + library.refusal);
    }
}

void
LoadPython(const std::string& path, const std::string& what)
{
    if (!g_pythonLoader)
    {
        throw Error(what +
                    " is Python, which this program cannot run; use ./dml or the ns3dml package");
    }
    g_pythonLoader(path);
}

} // namespace

void
detail::RequirePython(const std::string& what)
{
    LoadPython("", what);
}

void
detail::SetPythonLoader(std::function<void(const std::string&)> loader)
{
    g_pythonLoader = std::move(loader);
}

void
LoadPlugin(const std::string& path)
{
    // Absolute, or dlopen would search the system's folders for a bare name.
    const std::filesystem::path file = std::filesystem::absolute(path);
    if (file.extension() == ".py")
    {
        LoadPython(path, detail::Quote(path));
        return;
    }
    if (file.extension() == ".cc" || file.extension() == ".cpp")
    {
        throw Error(
            detail::Quote(path) +
            " is source code; a plugin is a shared library, which `./dml plugin FILE.cc` builds");
    }
    std::error_code failure;
    const std::filesystem::path target = std::filesystem::canonical(file, failure);
    LoadLibrary(failure ? file : target, path);
}

} // namespace ns3::dml
