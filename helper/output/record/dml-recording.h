// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RECORDING_H
#define DML_RECORDING_H

#include "dml-record-spec.h"

#include "ns3/dml-spool-file.h"
#include "ns3/dml-transport.h"

namespace ns3::dml
{
namespace detail
{
class RecordLog;
class SimulationInstance;
} // namespace detail

/// Streams captures, time series and messages to hidden files. Simulation::Record makes one.
class Recording
{
  public:
    /// Listens from now on. Throws Error if Write would overwrite a file that is no recording.
    Recording(const Ptr<Transport>& transport, const RecordSpec& spec, std::string directory);
    ~Recording();
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;

    /// Ends it, and puts its files in place of the folder's earlier recordings.
    void Write();

  private:
    friend class detail::SimulationInstance;

    /// Only for Finish, with its files in the system's temporary folder.
    Recording(const Ptr<Transport>& transport, const RecordSpec& spec);

    void Listen(Transport& transport, const RecordSpec& spec);
    void RecordLinks(const Fabric& fabric, const RecordSpec& spec);
    const detail::SpoolFiles& Finish();

    std::string m_directory;
    std::vector<Ptr<detail::RecordLog>> m_logs;
    detail::SpoolFiles m_files;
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
