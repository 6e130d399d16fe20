// SPDX-License-Identifier: GPL-2.0-only

#include "dml-signals.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <ctime>
#include <pthread.h>
#include <unistd.h>

namespace ns3::dml::detail
{
namespace
{

using SignalHandler = void (*)(int);

constexpr std::array CRASH_SIGNALS{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
constexpr std::array
    HARMLESS_SIGNALS{SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGWINCH};

std::atomic<int> g_pendingSignal{0};
std::atomic<std::time_t> g_pendingSince{0};
/// A process that a plugin forks inherits the handlers, but not the run.
std::atomic<pid_t> g_watchedProcess{0};
std::atomic<const CrashRescue::Rescue*> g_rescue{nullptr};
std::atomic<pthread_t> g_rescuedThread{};

void
RestoreSignal(int signal)
{
    std::signal(signal, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, signal);
    pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
}

/// @param signal 0 for exit().
void
AttemptRescue(int signal)
{
    // From any other thread, it would read a simulation that is still running.
    if (getpid() != g_watchedProcess || pthread_equal(pthread_self(), g_rescuedThread) == 0)
    {
        return;
    }
    if (const CrashRescue::Rescue* rescue = g_rescue.exchange(nullptr))
    {
        // A crash within malloc keeps its lock, and the first use of the heap then waits forever.
        constexpr unsigned SECONDS_FOR_HEAP = 5;
        RestoreSignal(SIGALRM);
        alarm(SECONDS_FOR_HEAP);
        std::string cause;
        cause.reserve(1 << 12);
        cause += signal == 0 ? "exit() was called"
                             : "signal " + std::to_string(signal) + " (" + strsignal(signal) + ")";
        alarm(0);
        (*rescue)(cause);
    }
}

void
RescueAndDie(int signal)
{
    RestoreSignal(signal);
    AttemptRescue(signal);
    std::raise(signal);
}

void
HoldSignal(int signal)
{
    const std::time_t now = std::time(nullptr);
    // Not at once, since wrappers such as `timeout` send each signal twice.
    const bool insists = (signal == SIGINT || signal == SIGTERM || signal == SIGQUIT) &&
                         g_pendingSignal != 0 && now > g_pendingSince + 1;
    if (insists || getpid() != g_watchedProcess)
    {
        RescueAndDie(signal);
    }
    else if (g_pendingSignal == 0)
    {
        g_pendingSince = now;
        g_pendingSignal = signal;
    }
}

bool
IsHandledBy(int signal, SignalHandler handler)
{
    struct sigaction action = {};
    return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == handler;
}

bool
InstallHandler(int signal, SignalHandler handler)
{
    g_watchedProcess = getpid();
    struct sigaction action = {};
    action.sa_handler = handler;
    action.sa_flags = SA_RESTART | SA_ONSTACK;
    return sigaction(signal, &action, nullptr) == 0;
}

/// @return Those of @p signals that nobody had handled or ignored.
std::vector<int>
TakeFreeSignals(const std::vector<int>& signals, SignalHandler handler)
{
    std::vector<int> taken;
    for (const int signal : signals)
    {
        if (IsHandledBy(signal, SIG_DFL) && InstallHandler(signal, handler))
        {
            taken.push_back(signal);
        }
    }
    return taken;
}

void
ReturnSignals(const std::vector<int>& signals, SignalHandler handler)
{
    for (const int signal : signals)
    {
        if (IsHandledBy(signal, handler))
        {
            std::signal(signal, SIG_DFL);
        }
    }
}

std::vector<int>
ListEndingSignals()
{
    std::vector<int> signals;
    for (int signal = 1; signal < NSIG; ++signal)
    {
        if (std::count(CRASH_SIGNALS.begin(), CRASH_SIGNALS.end(), signal) == 0 &&
            std::count(HARMLESS_SIGNALS.begin(), HARMLESS_SIGNALS.end(), signal) == 0)
        {
            signals.push_back(signal);
        }
    }
    return signals;
}

/// exit() destroys the thread's objects first, while the static ones that a rescue needs are whole.
struct RescueAtExit
{
    ~RescueAtExit()
    {
        AttemptRescue(0);
    }
};

} // namespace

HeldSignals::HeldSignals()
    : m_signals(TakeFreeSignals(ListEndingSignals(), HoldSignal))
{
}

HeldSignals::~HeldSignals()
{
    ReturnSignals(m_signals, HoldSignal);
    if (IsFatal())
    {
        std::raise(g_pendingSignal.exchange(0));
    }
}

void
HeldSignals::HoldForever()
{
    TakeFreeSignals(ListEndingSignals(), HoldSignal);
    InstallHandler(SIGINT, HoldSignal);
    InstallHandler(SIGTERM, HoldSignal);
}

bool
HeldSignals::IsAnyPending()
{
    return g_pendingSignal != 0;
}

bool
HeldSignals::IsFatal() const
{
    return std::count(m_signals.begin(), m_signals.end(), g_pendingSignal.load()) != 0;
}

CrashRescue::CrashRescue(Rescue rescue)
    : m_rescue(std::move(rescue)),
      m_signals(TakeFreeSignals({CRASH_SIGNALS.begin(), CRASH_SIGNALS.end()}, RescueAndDie))
{
    thread_local const RescueAtExit atExit;
    m_stack.reserve(1 << 20);
    stack_t stack{};
    stack.ss_sp = m_stack.data();
    stack.ss_size = m_stack.capacity();
    sigaltstack(&stack, &m_previousStack);
    g_watchedProcess = getpid();
    g_rescuedThread = pthread_self();
    g_rescue = &m_rescue;
}

CrashRescue::~CrashRescue()
{
    g_rescue = nullptr;
    ReturnSignals(m_signals, RescueAndDie);
    sigaltstack(&m_previousStack, nullptr);
}

} // namespace ns3::dml::detail
