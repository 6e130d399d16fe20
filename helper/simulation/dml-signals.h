// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SIGNALS_H
#define DML_SIGNALS_H

#include <csignal>
#include <functional>
#include <string>
#include <vector>

namespace ns3::dml::detail
{

/**
 * Holds back the signals that would end the process, and lets the first of them do so when it goes
 * itself. Those that the program ignores or handles, as under nohup, are left alone.
 *
 * A plugin may never return, so SIGINT, SIGTERM or SIGQUIT two seconds or more after the first
 * signal is not held back.
 */
class HeldSignals
{
  public:
    HeldSignals();
    ~HeldSignals();
    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;

    /// Holds them back for good, and SIGINT and SIGTERM whoever has them.
    static void HoldForever();
    /// Whether any has come.
    static bool IsAnyPending();
    /// Whether the destructor will end the process.
    bool IsFatal() const;

  private:
    std::vector<int> m_signals;
};

/**
 * For its lifetime, calls a function before this thread ends the process by a crash, abort(),
 * exit() or a signal that HeldSignals lets through. The process then ends as it would have.
 *
 * That is beyond what a signal handler may safely do. But the process is lost in any case, and if
 * the function crashes too, files that are written whole or not at all come to no harm.
 */
class CrashRescue
{
  public:
    using Rescue = std::function<void(const std::string& cause)>;

    explicit CrashRescue(Rescue rescue);
    ~CrashRescue();
    CrashRescue(const CrashRescue&) = delete;
    CrashRescue& operator=(const CrashRescue&) = delete;

  private:
    Rescue m_rescue;
    std::vector<int> m_signals;
    /// For the handler, since the crash may be a stack overflow.
    std::vector<char> m_stack;
    stack_t m_previousStack{};
};

} // namespace ns3::dml::detail

#endif // DML_SIGNALS_H
