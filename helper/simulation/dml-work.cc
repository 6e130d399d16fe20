// SPDX-License-Identifier: GPL-2.0-only

#include "dml-work.h"

#include <algorithm>

namespace ns3::dml::detail
{

std::vector<Ptr<BackgroundTraffic>>
Work::GetEndless() const
{
    std::vector<Ptr<BackgroundTraffic>> endless;
    std::copy_if(background.begin(),
                 background.end(),
                 std::back_inserter(endless),
                 [](const Ptr<BackgroundTraffic>& traffic) { return !traffic->GetSpec().until; });
    return endless;
}

bool
Work::HasEndless() const
{
    return flows->CountEndless() > 0 || !GetEndless().empty();
}

bool
Work::IsOnlyEndless() const
{
    return cluster->GetJobCount() == 0 && flows->CountEndless() == flows->GetRecords().size() &&
           HasEndless() && GetEndless().size() == background.size();
}

bool
Work::AreFlowsDone() const
{
    return flows->IsDone() && std::all_of(background.begin(),
                                          background.end(),
                                          [](const Ptr<BackgroundTraffic>& traffic) {
                                              return !traffic->GetSpec().until || traffic->IsDone();
                                          });
}

bool
Work::IsDone() const
{
    return cluster->IsDone() && AreFlowsDone() && !IsOnlyEndless();
}

} // namespace ns3::dml::detail
