// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_HOST_APPLICATION_H
#define DML_HOST_APPLICATION_H

#include "dml-training.h"

#include "ns3/application.h"

namespace ns3::dml::detail
{

/**
 * Runs a cluster's tasks on one host. A node never frees an application, so tasks that come and go
 * cannot be applications themselves.
 */
class HostApplication : public Application
{
  public:
    static TypeId GetTypeId();

    /// Starts the task in this node's context.
    void Launch(const Ptr<Training>& training, uint32_t task, Time delay);
};

} // namespace ns3::dml::detail

#endif // DML_HOST_APPLICATION_H
