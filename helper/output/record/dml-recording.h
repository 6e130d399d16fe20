// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RECORDING_H
#define DML_RECORDING_H

#include "ns3/dml-staged-file.h"
#include "ns3/dml-transport.h"

#include <optional>

namespace ns3::dml
{
class Cluster;

namespace detail
{
class RecordLog;
class TimelineLog;
class SimulationInstance;
} // namespace detail

/// The `record` section of a scenario. Topology::FindLinks gives a link's id.
struct RecordSpec
{
    /// Each gets a file with the frames of both directions.
    std::vector<LinkId> pcap;
    /// The bytes that are kept of each frame.
    uint32_t snapLength = 128;
    /// Links from switches, whose queues go to queue.csv.
    std::vector<LinkId> queues;
    bool rates = false;
    bool windows = false;
    bool messages = false;
    /// HPCC's fct.txt, of all of a Simulation's flows.
    bool fct = false;
    /// Between two rows of a time series. Zero gives a row for each instant with a change.
    Time interval = MicroSeconds(10);
    Time start;
    std::optional<Time> until;
    /// What the jobs' tasks do when, for Perfetto.
    bool timeline = false;
};

/// Streams captures, time series and messages to hidden files. Simulation::Record makes one.
class Recording
{
  public:
    /// Listens from now on. Throws Error if Write would overwrite a file that is no recording.
    Recording(const Ptr<Transport>& transport, const RecordSpec& spec, std::string directory);
    ~Recording();
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;

    /// For the timeline, before any of its jobs starts.
    void Follow(Cluster& cluster) const;
    /// Ends it, and puts its files in place of the folder's earlier recordings.
    void Write();

  private:
    friend class detail::SimulationInstance;

    /// Only for Finish, with its files in the system's temporary folder.
    Recording(const Ptr<Transport>& transport, const RecordSpec& spec);

    void Listen(Transport& transport, const RecordSpec& spec);
    void RecordLinks(const Fabric& fabric, const RecordSpec& spec);
    const detail::StagedFiles& Finish();

    std::string m_directory;
    std::vector<Ptr<detail::RecordLog>> m_logs;
    Ptr<detail::TimelineLog> m_timeline;
    detail::StagedFiles m_files;
};

namespace detail
{

/// Throws Error unless this can be recorded on such a network.
void CheckRecord(const RecordSpec& spec, const Topology& topology, const NetworkConfig& network);
/// The names of the files that it asks for.
std::vector<std::string> ListRecordings(const RecordSpec& spec, const Topology& topology);

} // namespace detail
} // namespace ns3::dml

#endif // DML_RECORDING_H
