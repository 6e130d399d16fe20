// SPDX-License-Identifier: GPL-2.0-only

#include "dml-long-event.h"

#include <utility>

namespace ns3::dml::detail
{
namespace
{

std::function<void()> g_longEventCheck;

} // namespace

LongEventCheck::LongEventCheck(std::function<void()> check)
{
    g_longEventCheck = std::move(check);
}

LongEventCheck::~LongEventCheck()
{
    g_longEventCheck = nullptr;
}

void
LongEventCheck::Poll(size_t done, size_t period)
{
    if (done % period == 0 && g_longEventCheck)
    {
        g_longEventCheck();
    }
}

} // namespace ns3::dml::detail
