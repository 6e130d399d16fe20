// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_RECORDING_UPDATE_H
#define DML_RECORDING_UPDATE_H

#include "dml-staged-file.h"

#include <list>

namespace ns3::dml::detail
{

/**
 * Replaces the recordings in a folder. A capture of ours looks like anyone's, so recordings.csv
 * lists each with its size, and only a file that matches its row is ever replaced or removed.
 */
class RecordingUpdate
{
  public:
    /// Throws Error if recordings of these names would overwrite a file of the user's.
    static void Check(const std::filesystem::path& folder, const std::vector<std::string>& names);
    /// The names of an earlier run's recordings that are as it wrote them, and of their list.
    static std::vector<std::string> ListEarlier(const std::filesystem::path& folder);

    /// Stages the files, and leaves those in the folder as they are.
    RecordingUpdate(std::filesystem::path folder, const StagedFiles& files);

    void Publish();

  private:
    std::filesystem::path m_folder;
    std::list<StagedFile> m_files;
};

} // namespace ns3::dml::detail

#endif // DML_RECORDING_UPDATE_H
