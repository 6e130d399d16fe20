// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_EVENT_QUEUE_H
#define DML_EVENT_QUEUE_H

#include "dml-intrusive-fifo.h"
#include "dml-pool.h"
#include "dml-prefetch.h"
#include "dml-units.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <vector>

namespace ns3::dml::detail
{

class EventHandler;

/// Embedded in what it delivers, so that scheduling allocates nothing.
struct Event
{
    union {
        /// While it is scheduled: what its handler will read besides itself. Only ever prefetched.
        const void* needs = nullptr;
        /// While it is not: for an IntrusiveFifo.
        Event* next;
    };

    EventHandler* handler = nullptr;
};

class EventHandler
{
  public:
    virtual ~EventHandler() = default;
    virtual void Handle(Event* event, Ticks now) = 0;

    /// Starts to load what Handle will read beyond Event::needs. It may or may not be called, some
    /// events ahead, and must change nothing.
    virtual void PrefetchFor(const Event* /*event*/) const
    {
    }

    /// What Simulator::GetContext() answers while this handler runs.
    uint32_t context = 0;
};

/**
 * Yields events by time, and those of one time in the order of insertion.
 *
 * Time is cut into windows of 64 ticks, and epochs of 1,024 windows. Events of this epoch and the
 * next wait in a wheel with a bucket for each window, and later ones in a list for each epoch.
 * When a window opens, its bucket is sorted into an array. Events that come late, while their
 * window is open, have a list for each tick.
 *
 * An event would wait for memory several times. The array tells which ones are next, so what they
 * need is fetched ahead.
 */
class EventQueue
{
  public:
    EventQueue() = default;
    EventQueue(const EventQueue&) = delete;
    EventQueue& operator=(const EventQueue&) = delete;

    Ticks Now() const
    {
        return m_now;
    }

    bool IsEmpty() const
    {
        return m_count == 0;
    }

    void Insert(Event* event, Ticks time)
    {
        ++m_count;
        if (WindowOf(time) == m_window)
        {
            AddLate({event, time});
        }
        else if (WindowOf(time) < m_wheelEnd)
        {
            AddToWheel({event, time});
        }
        else
        {
            AddFar({event, time});
        }
    }

    /// Moves the clock to the next event and returns it, or null if there is none within the limit.
    Event* Pop();

    /// Pop goes no further than @p time, and moves the clock there if later events are left.
    void SetLimit(Ticks time);

    /// Whether to call EventHandler::PrefetchFor, which pays only once the caches overflow.
    void SetDeepFetch(bool isOn)
    {
        m_fetchesDeep = isOn;
    }

    /// @param time When the pending @p event is due.
    void Remove(Event* event, Ticks time);

  private:
    static constexpr uint64_t WINDOW_TICKS = 64;
    static constexpr uint64_t EPOCH_WINDOWS = 1024;
    static constexpr uint64_t BUCKETS = 2 * EPOCH_WINDOWS;

    struct Entry
    {
        Event* event;
        Ticks time;
    };

    using Entries = std::vector<Entry>;

    /// A bucket holds from one event to millions, so all draw on pieces of one size.
    struct alignas(CACHE_LINE_BYTES) Chunk
    {
        Chunk* next = nullptr;
        std::array<Entry, 31> entries{};
    };

    struct Bucket
    {
        IntrusiveFifo<Chunk> chunks;
        /// The room in the last chunk, kept here so that adding need not wait for the chunk.
        Entry* free = nullptr;
        Entry* end = nullptr;
    };

    static uint64_t WindowOf(Ticks time)
    {
        return static_cast<uint64_t>(time) / WINDOW_TICKS;
    }

    /// Within its window.
    static uint64_t TickOf(Ticks time)
    {
        return static_cast<uint64_t>(time) % WINDOW_TICKS;
    }

    void AddLate(const Entry& entry)
    {
        m_late[TickOf(entry.time)].push_back(entry);
        m_lateTicks |= uint64_t{1} << TickOf(entry.time);
        m_bound = std::min(m_bound, entry.time);
    }

    void AddToWheel(const Entry& entry)
    {
        const uint64_t index = WindowOf(entry.time) % BUCKETS;
        Bucket& bucket = m_buckets[index];
        if (bucket.free == bucket.end)
        {
            AddChunk(index);
        }
        *bucket.free++ = entry;
    }

    void AddChunk(uint64_t index);
    void AddFar(Entry entry);
    /// Visits entries in the order of insertion.
    template <typename Visit>
    static void ForEach(const Bucket& bucket, Visit visit);
    /// As ForEach, and takes them out of the bucket of @p window.
    template <typename Visit>
    void Drain(uint64_t window, Visit visit);

    /// Pops the entry at @p taken, and fetches for those behind it.
    Event* Take(const Entries& entries, size_t& taken);
    Event* TakeLate();
    void ForgetLateIfDone(uint64_t tick);
    void UpdateBound();
    uint64_t FindNextWindow() const;
    void Open(uint64_t window);
    void SortBucket();

    Ticks m_now = 0;
    Ticks m_limit = NEVER;
    /// The limit, or the time of the first late event if that is sooner.
    Ticks m_bound = NEVER;
    size_t m_count = 0;
    /// The open one. A limit can move the clock beyond it.
    uint64_t m_window = 0;
    /// The first window that the wheel does not hold.
    uint64_t m_wheelEnd = BUCKETS;
    bool m_fetchesDeep = false;
    Entries m_sorted;
    size_t m_sortedTaken = 0;
    /// SortBucket's counts. It resets only those that it uses, since most buckets are nearly empty.
    std::array<uint32_t, WINDOW_TICKS> m_places{};
    /// Of the present tick's list.
    size_t m_lateTaken = 0;
    /// A bit for each tick that has late events.
    uint64_t m_lateTicks = 0;
    std::array<Entries, WINDOW_TICKS> m_late;
    Pool<Chunk> m_chunks;
    /// By epoch.
    std::map<uint64_t, Entries> m_far;
    std::array<uint64_t, BUCKETS / 64> m_usedBuckets{};
    std::array<Bucket, BUCKETS> m_buckets;
};

} // namespace ns3::dml::detail

#endif // DML_EVENT_QUEUE_H
