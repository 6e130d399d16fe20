// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_TASK_APPLICATION_H
#define DML_TASK_APPLICATION_H

#include "dml-training.h"

#include "ns3/application.h"

namespace ns3::dml
{

/// One task of a Training, which starts and stops with this application.
class TaskApplication : public Application
{
  public:
    static TypeId GetTypeId();

    TaskApplication(const Ptr<Training>& training, uint32_t task);

    Ptr<Training> GetTraining() const;

  private:
    void StartApplication() override;
    void StopApplication() override;

    Ptr<Training> m_training;
    uint32_t m_task;
};

class WorkerApplication : public TaskApplication
{
  public:
    static TypeId GetTypeId();
    using TaskApplication::TaskApplication;
};

class ParameterServerApplication : public TaskApplication
{
  public:
    static TypeId GetTypeId();
    using TaskApplication::TaskApplication;
};

} // namespace ns3::dml

#endif // DML_TASK_APPLICATION_H
