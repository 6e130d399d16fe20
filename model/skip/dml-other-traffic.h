// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_OTHER_TRAFFIC_H
#define DML_OTHER_TRAFFIC_H

#include "dml-group-member.h"

namespace ns3::dml::detail
{

/// The links of a connection's data and of its ACKs.
std::set<SharedResource> ListResources(const Connection& connection);

/// What crosses the network apart from the running jobs, now and as far as is known later.
class OtherTraffic
{
  public:
    void Add(const Ptr<Connection>& connection);
    /// Follows the connections to their new links.
    void Reroute();
    /// Whether any uses one of the resources, or did since DropClosed was last called for it.
    bool IsCrossing(const std::set<SharedResource>& resources) const;
    void DropClosed(const std::set<SharedResource>& resources);

    /// Traffic may start anywhere, or a link change, between these times.
    void Expect(Ticks from, Ticks until);
    /// The same for traffic that keeps to these links.
    void ExpectOn(std::set<SharedResource> links, Ticks from, Ticks until);
    /// The next such time for these jobs, which may be @p now. LONGEST_TIME if there is none.
    Ticks GetNextExpected(Ticks now, const std::vector<GroupMember*>& jobs);

    void ExpectArrival(Ticks time, double leastLength);
    /// A job will be resized, moved or resumed.
    void ExpectChange(Ticks time, double leastLength);
    /// While every new job must wait behind others, arrivals change nothing.
    void SetQueueing(bool isQueueing);
    /// LONGEST_TIME if none is to come.
    Ticks GetNextJob(Ticks now) const;
    /// The first time between these at which a job shorter than @p length may come.
    std::optional<Ticks> FindShortJob(Ticks from, Ticks until, double length) const;

  private:
    struct LocalTraffic
    {
        std::set<SharedResource> links;
        Ticks from;
        Ticks until;
    };

    std::vector<LocalTraffic> m_local;
    std::map<SharedResource, std::vector<Ptr<Connection>>> m_connections;
    /// Ends by starts.
    std::map<Ticks, Ticks> m_expected;
    /// Least lengths by times.
    std::multimap<Ticks, double> m_jobs;
    /// Those of them that no queue can put off.
    std::multimap<Ticks, double> m_changes;
    bool m_isQueueing = false;
};

} // namespace ns3::dml::detail

#endif // DML_OTHER_TRAFFIC_H
