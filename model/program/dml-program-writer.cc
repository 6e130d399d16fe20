// SPDX-License-Identifier: GPL-2.0-only

#include "dml-program-writer.h"

#include <utility>

namespace ns3::dml::detail
{

void
ProgramWriter::SetLabel(const std::string& label)
{
    m_program.labels.push_back(label);
}

OperationId
ProgramWriter::Add(Operation operation)
{
    const OperationId id = m_program.operations.size();
    CheckOperationCount(id, 0);
    operation.label = m_program.labels.size() - 1;
    m_program.operations.push_back(operation);
    for (const OperationId before : m_after)
    {
        m_program.edges.push_back({before, id});
    }
    return id;
}

void
ProgramWriter::Run(const Operation& operation)
{
    const auto isPlainCompute = [](const Operation& any) {
        return any.kind == Operation::Kind::Compute && any.skew == Operation::Skew::None;
    };
    // Compute that nothing interrupts is one operation.
    if (std::vector<Operation>& all = m_program.operations;
        isPlainCompute(operation) && m_after.size() == 1 && m_after.front() + 1 == all.size() &&
        isPlainCompute(all.back()) && all.back().label + 1 == m_program.labels.size())
    {
        all.back().amount =
            Operation::MakeCompute(static_cast<double>(all.back().amount + operation.amount))
                .amount;
    }
    else if (operation.amount > 0)
    {
        m_after.assign(1, Add(operation));
    }
}

void
ProgramWriter::Start(const Operation& operation, Queue& queue)
{
    if (operation.amount == 0)
    {
        return;
    }
    const OperationId id = Add(operation);
    if (const Queue before = std::exchange(queue, id))
    {
        m_program.edges.push_back({*before, id});
    }
}

void
ProgramWriter::Wait(const Queue& queue)
{
    if (queue)
    {
        m_after.push_back(*queue);
    }
}

Program
ProgramWriter::Take()
{
    return std::move(m_program);
}

} // namespace ns3::dml::detail
