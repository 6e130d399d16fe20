// SPDX-License-Identifier: GPL-2.0-only

#include "dml-task-application.h"

namespace ns3::dml
{

NS_OBJECT_ENSURE_REGISTERED(WorkerApplication);
NS_OBJECT_ENSURE_REGISTERED(ParameterServerApplication);

TypeId
TaskApplication::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::TaskApplication").SetParent<Application>().SetGroupName("Dml");
    return tid;
}

TypeId
WorkerApplication::GetTypeId()
{
    static const TypeId tid =
        TypeId("ns3::dml::WorkerApplication").SetParent<TaskApplication>().SetGroupName("Dml");
    return tid;
}

TypeId
ParameterServerApplication::GetTypeId()
{
    static const TypeId tid = TypeId("ns3::dml::ParameterServerApplication")
                                  .SetParent<TaskApplication>()
                                  .SetGroupName("Dml");
    return tid;
}

TaskApplication::TaskApplication(const Ptr<Training>& training, uint32_t task)
    : m_training(training),
      m_task(task)
{
}

Ptr<Training>
TaskApplication::GetTraining() const
{
    return m_training;
}

void
TaskApplication::StartApplication()
{
    m_training->StartTask(m_task);
}

void
TaskApplication::StopApplication()
{
    m_training->StopTask(m_task);
}

} // namespace ns3::dml
