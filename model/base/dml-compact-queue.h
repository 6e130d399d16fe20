// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_COMPACT_QUEUE_H
#define DML_COMPACT_QUEUE_H

#include <boost/circular_buffer.hpp>
#include <utility>

namespace ns3::dml::detail
{

/// A queue for each of millions of connections. Even an empty std::deque takes over 600 bytes.
template <typename Item>
class CompactQueue : public boost::circular_buffer<Item>
{
  public:
    /// Grows, where push_back would overwrite the front.
    void Push(Item item)
    {
        if (this->full())
        {
            this->set_capacity(2 * this->size() + 1);
        }
        this->push_back(std::move(item));
    }
};

} // namespace ns3::dml::detail

#endif // DML_COMPACT_QUEUE_H
