// SPDX-License-Identifier: GPL-2.0-only

#include "dml-event-queue.h"

#include <utility>

namespace ns3::dml::detail
{

namespace
{

/// An event, what it needs and what its handler names are fetched in turn, this many events apart.
constexpr size_t FETCH_STEP = 2;

void
FetchNeeds(const Event& event)
{
    Prefetch(event.handler, 2 * CACHE_LINE_BYTES);
    Prefetch(event.needs != nullptr ? event.needs : &event, 2 * CACHE_LINE_BYTES);
}

void
FetchDeep(const Event& event)
{
    event.handler->PrefetchFor(&event);
}

} // namespace

template <typename Visit>
void
EventQueue::ForEach(const Bucket& bucket, Visit visit)
{
    for (const Chunk* chunk = bucket.chunks.Front(); chunk != nullptr; chunk = chunk->next)
    {
        const Entry* end = bucket.free;
        if (chunk->next != nullptr)
        {
            Prefetch(chunk->next, sizeof(Chunk));
            end = chunk->entries.data() + chunk->entries.size();
        }
        std::for_each(chunk->entries.data(), end, visit);
    }
}

template <typename Visit>
void
EventQueue::Drain(uint64_t window, Visit visit)
{
    const uint64_t index = window % BUCKETS;
    Bucket bucket = std::exchange(m_buckets[index], {});
    m_usedBuckets[index / 64] &= ~(uint64_t{1} << (index % 64));
    ForEach(bucket, visit);
    while (!bucket.chunks.IsEmpty())
    {
        m_chunks.Give(bucket.chunks.Pop());
    }
}

void
EventQueue::AddChunk(uint64_t index)
{
    Chunk* chunk = m_chunks.Take();
    Bucket& bucket = m_buckets[index];
    bucket.chunks.Push(chunk);
    bucket.free = chunk->entries.data();
    bucket.end = bucket.free + chunk->entries.size();
    m_usedBuckets[index / 64] |= uint64_t{1} << (index % 64);
}

void
EventQueue::AddFar(Entry entry)
{
    m_far[WindowOf(entry.time) / EPOCH_WINDOWS].push_back(entry);
}

void
EventQueue::Remove(Event* event, Ticks time)
{
    const auto erase = [event](Entries& entries, size_t taken) {
        const auto found =
            std::find_if(entries.begin() + static_cast<ptrdiff_t>(taken),
                         entries.end(),
                         [event](const Entry& entry) { return entry.event == event; });
        if (found == entries.end())
        {
            return false;
        }
        entries.erase(found);
        return true;
    };
    --m_count;
    if (WindowOf(time) >= m_wheelEnd)
    {
        const auto epoch = m_far.find(WindowOf(time) / EPOCH_WINDOWS);
        erase(epoch->second, 0);
        if (epoch->second.empty())
        {
            m_far.erase(epoch);
        }
    }
    else if (WindowOf(time) != m_window)
    {
        Drain(WindowOf(time), [this, event](const Entry& entry) {
            if (entry.event != event)
            {
                AddToWheel(entry);
            }
        });
    }
    else if (!erase(m_sorted, m_sortedTaken))
    {
        erase(m_late[TickOf(time)], time == m_now ? m_lateTaken : 0);
        ForgetLateIfDone(TickOf(time));
    }
}

void
EventQueue::SetLimit(Ticks time)
{
    m_limit = std::max(m_now, time);
    UpdateBound();
}

Event*
EventQueue::Pop()
{
    for (;;)
    {
        const bool hasSorted = m_sortedTaken < m_sorted.size();
        // At equal times the sorted events go first, since they were inserted first.
        if (hasSorted && m_sorted[m_sortedTaken].time <= m_bound)
        {
            return Take(m_sorted, m_sortedTaken);
        }
        if (WindowOf(m_bound) == m_window && (m_lateTicks >> TickOf(m_bound) & 1) != 0)
        {
            return TakeLate();
        }
        if (IsEmpty())
        {
            return nullptr;
        }
        const uint64_t next = hasSorted || m_lateTicks != 0 ? UINT64_MAX : FindNextWindow();
        if (next > WindowOf(m_limit))
        {
            m_now = m_limit;
            return nullptr;
        }
        Open(next);
    }
}

[[gnu::always_inline]] inline Event*
EventQueue::Take(const Entries& entries, size_t& taken)
{
    const Entry* entry = &entries[taken];
    const size_t left = entries.size() - taken;
    if (left > 3 * FETCH_STEP)
    {
        Prefetch(entry[3 * FETCH_STEP].event);
    }
    if (left > 2 * FETCH_STEP)
    {
        FetchNeeds(*entry[2 * FETCH_STEP].event);
    }
    if (m_fetchesDeep && left > FETCH_STEP)
    {
        FetchDeep(*entry[FETCH_STEP].event);
    }
    ++taken;
    --m_count;
    m_now = entry->time;
    return entry->event;
}

Event*
EventQueue::TakeLate()
{
    const uint64_t tick = TickOf(m_bound);
    Event* event = Take(m_late[tick], m_lateTaken);
    ForgetLateIfDone(tick);
    return event;
}

void
EventQueue::ForgetLateIfDone(uint64_t tick)
{
    const size_t taken = tick == TickOf(m_now) ? m_lateTaken : 0;
    if (m_late[tick].size() == taken)
    {
        m_late[tick].clear();
        m_lateTaken -= taken;
        m_lateTicks &= ~(uint64_t{1} << tick);
        UpdateBound();
    }
}

void
EventQueue::UpdateBound()
{
    m_bound = m_limit;
    if (m_lateTicks != 0)
    {
        const uint64_t first = m_window * WINDOW_TICKS + __builtin_ctzll(m_lateTicks);
        m_bound = std::min(m_limit, static_cast<Ticks>(first));
    }
}

uint64_t
EventQueue::FindNextWindow() const
{
    for (uint64_t window = m_window; window < m_wheelEnd; window = (window | 63) + 1)
    {
        if (const uint64_t ahead = m_usedBuckets[window % BUCKETS / 64] >> (window % 64))
        {
            return window + __builtin_ctzll(ahead);
        }
    }
    Ticks first = NEVER;
    for (const Entry& entry : m_far.begin()->second)
    {
        first = std::min(first, entry.time);
    }
    return WindowOf(first);
}

[[gnu::noinline]] void
EventQueue::Open(uint64_t window)
{
    m_window = window;
    m_wheelEnd = window / EPOCH_WINDOWS * EPOCH_WINDOWS + BUCKETS;
    while (!m_far.empty() && m_far.begin()->first * EPOCH_WINDOWS < m_wheelEnd)
    {
        for (const Entry& entry : m_far.begin()->second)
        {
            AddToWheel(entry);
        }
        m_far.erase(m_far.begin());
    }
    SortBucket();
    // Take looks ahead, and so would miss the first events.
    const auto forFirst = [this](size_t count, auto fetch) {
        std::for_each_n(m_sorted.begin(), std::min(m_sorted.size(), count), fetch);
    };
    forFirst(3 * FETCH_STEP, [](const Entry& entry) { Prefetch(entry.event); });
    forFirst(2 * FETCH_STEP, [](const Entry& entry) { FetchNeeds(*entry.event); });
    forFirst(m_fetchesDeep ? FETCH_STEP : 0, [](const Entry& entry) { FetchDeep(*entry.event); });
}

void
EventQueue::SortBucket()
{
    // A counting sort, which keeps the order within a tick.
    uint64_t ticks = 0;
    ForEach(m_buckets[m_window % BUCKETS], [&](const Entry& entry) {
        const uint64_t tick = TickOf(entry.time);
        m_places[tick] = m_places[tick] * static_cast<uint32_t>(ticks >> tick & 1) + 1;
        ticks |= uint64_t{1} << tick;
    });
    uint32_t count = 0;
    for (; ticks != 0; ticks &= ticks - 1)
    {
        uint32_t& place = m_places[__builtin_ctzll(ticks)];
        const uint32_t size = std::exchange(place, count);
        count += size;
    }
    m_sorted.resize(count);
    m_sortedTaken = 0;
    Drain(m_window, [&](const Entry& entry) { m_sorted[m_places[TickOf(entry.time)]++] = entry; });
}

} // namespace ns3::dml::detail
