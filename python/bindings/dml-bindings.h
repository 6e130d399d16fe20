// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_BINDINGS_H
#define DML_BINDINGS_H

#include "ns3/dml-cluster-view.h"
#include "ns3/dml-error.h"
#include "ns3/dml-gradient-source.h"

#include <memory>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

namespace ns3::dml::python
{

namespace py = pybind11;

/// Python may keep what it is handed for longer than that lives. It is handed this instead.
template <typename Lent>
class Handle
{
  public:
    Handle(std::shared_ptr<Lent*> lent, const char* complaint)
        : m_lent(std::move(lent)),
          m_complaint(complaint)
    {
    }

    void Check() const
    {
        if (*m_lent == nullptr)
        {
            throw Error(m_complaint);
        }
    }

    Lent* operator->() const
    {
        Check();
        return *m_lent;
    }

    Lent& operator*() const
    {
        Check();
        return **m_lent;
    }

  private:
    std::shared_ptr<Lent*> m_lent;
    const char* m_complaint;
};

/// Its handles work for as long as it lives.
template <typename Lent>
class Loan
{
  public:
    explicit Loan(Lent& lent)
        : m_lent(std::make_shared<Lent*>(&lent))
    {
    }

    ~Loan()
    {
        *m_lent = nullptr;
    }

    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;

    /// @param complaint What the handle says once the loan is over.
    Handle<Lent> GetHandle(const char* complaint) const
    {
        return {m_lent, complaint};
    }

  private:
    std::shared_ptr<Lent*> m_lent;
};

using ViewLoan = Loan<const ClusterView>;

py::object WrapView(const ViewLoan& loan);

/// The double nearest to the time, which is what pandas reads from the result files.
double ToSeconds(const Time& time);
/// Throws Error, which names @p what, for what is no time.
Time FromSeconds(double seconds, const std::string& what);

std::shared_ptr<GradientSource> WrapGradientSource(py::object adapter);

void BindView(py::module_& module);
void BindRun(py::module_& module);
void BindSender(py::module_& module);
void BindRegistry(py::module_& module);
void BindHarmony(py::module_& module);
void BindYaml(py::module_& module);
void ConnectDormSolver();

} // namespace ns3::dml::python

#endif // DML_BINDINGS_H
