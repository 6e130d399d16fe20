// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_PROGRAM_WRITER_H
#define DML_PROGRAM_WRITER_H

#include "dml-rank-programs.h"

#include <optional>
#include <string>
#include <vector>

namespace ns3::dml::detail
{

/// Writes a Program as a main thread that starts some transfers and waits for them later.
class ProgramWriter
{
  public:
    /// Transfers that run one after another beside the main thread: the latest, if any.
    using Queue = std::optional<OperationId>;

    /// For the operations that follow.
    void SetLabel(const std::string& label);
    /// The main thread does it, and waits for its end.
    void Run(const Operation& operation);
    /// The main thread puts it in @p queue, and goes on.
    void Start(const Operation& operation, Queue& queue);
    /// The main thread's next operation waits for all that @p queue holds now.
    void Wait(const Queue& queue);
    Program Take();

  private:
    OperationId Add(Operation operation);

    Program m_program;
    /// What the main thread waits for.
    std::vector<OperationId> m_after;
};

} // namespace ns3::dml::detail

#endif // DML_PROGRAM_WRITER_H
