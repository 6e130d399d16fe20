// SPDX-License-Identifier: GPL-2.0-only

#include "../../utils/check/dml-trial-files.h"
#include "../../utils/command/dml-commands.h"
#include "dml-bindings.h"

#include "ns3/dml-plugin.h"

#include <dlfcn.h>
#include <iostream>

namespace ns3::dml::python
{
namespace
{

py::object
GetErrorType()
{
    return py::module_::import("ns3dml.errors").attr("Error");
}

void
TranslateError(std::exception_ptr thrown)
{
    try
    {
        std::rethrow_exception(std::move(thrown));
    }
    catch (const Error& error)
    {
        const py::object message = py::bytes(error.what()).attr("decode")("utf-8", "replace");
        PyErr_SetObject(GetErrorType().ptr(), message.ptr());
    }
}

void
LoadPythonPlugin(const std::string& path)
{
    const py::gil_scoped_acquire held;
    try
    {
        py::module_::import("ns3dml.core.plugins").attr("load")(py::bytes(path));
    }
    catch (const py::error_already_set& error)
    {
        if (!error.matches(GetErrorType()))
        {
            throw;
        }
        // So that the loader adds the scenario's file and line.
        throw Error(py::str(error.value()).attr("encode")("utf-8", "replace").cast<std::string>());
    }
}

std::string
DrawTrialsInPython(const std::filesystem::path& table, double linkRate)
{
    const py::gil_scoped_acquire held;
    return py::module_::import("ns3dml.report.trials")
        .attr("draw_trials")(py::bytes(table.string()), linkRate)
        .cast<std::string>();
}

/// Python loads a module for itself alone, but C++ plugins expect to find libdml and ns-3 loaded.
void
ShareLibraries()
{
    if (Dl_info self; dladdr(reinterpret_cast<void*>(&ShareLibraries), &self) != 0)
    {
        dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
    }
}

/// Lets a plugin's own exception through, for its traceback. Ours would pass for bad input.
int
ReportFailure(const command::RunFailure& failure)
{
    std::string message = failure.what();
    try
    {
        std::rethrow_if_nested(failure);
    }
    catch (const py::error_already_set& error)
    {
        if (!error.matches(GetErrorType()))
        {
            throw;
        }
        message = py::str(error.value()).attr("encode")("utf-8", "replace").cast<std::string>();
    }
    catch (const std::exception& error)
    {
        message = error.what();
    }
    std::cerr << "dml: failed: " << message << '\n';
    return EXIT_FAILURE;
}

int
RunCommand(const command::Arguments& words)
{
    try
    {
        const py::gil_scoped_release released;
        const int status = command::Dispatch(words);
        std::cout.flush();
        return status;
    }
    catch (const command::RunFailure& failure)
    {
        return ReportFailure(failure);
    }
}

} // namespace

double
ToSeconds(const Time& time)
{
    // Time::GetSeconds rounds twice. Under Python the resolution is always nanoseconds.
    return static_cast<double>(time.GetNanoSeconds()) / 1e9;
}

Time
FromSeconds(double seconds, const std::string& what)
{
    if (!(seconds >= 0))
    {
        throw Error(what, detail::Concat(seconds, " is not a time of zero or more seconds"));
    }
    return detail::RoundToTime(seconds);
}

} // namespace ns3::dml::python

PYBIND11_MODULE(_core, module)
{
    using namespace ns3::dml;
    using namespace ns3::dml::python;
    ShareLibraries();
    py::register_local_exception_translator(TranslateError);
    detail::SetPythonLoader(LoadPythonPlugin);
    check::SetTrialPainter(DrawTrialsInPython);

    module.def("run_command", RunCommand, py::arg("words"));
    BindView(module);
    BindRun(module);
    BindSender(module);
    BindRegistry(module);
    BindHarmony(module);
    BindYaml(module);
    ConnectDormSolver();
}
