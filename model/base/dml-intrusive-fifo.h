// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_INTRUSIVE_FIFO_H
#define DML_INTRUSIVE_FIFO_H

namespace ns3::dml::detail
{

/**
 * A queue linked through its elements' `next`, which may point to a base of T. Boost's slist needs
 * a hook of its own, and a frame has room for one link only.
 */
template <typename T>
class IntrusiveFifo
{
  public:
    bool IsEmpty() const
    {
        return m_first == nullptr;
    }

    T* Front() const
    {
        return m_first;
    }

    static T* After(const T* element)
    {
        return static_cast<T*>(element->next);
    }

    void Push(T* element)
    {
        element->next = nullptr;
        if (IsEmpty())
        {
            m_first = element;
        }
        else
        {
            m_last->next = element;
        }
        m_last = element;
    }

    T* Pop()
    {
        T* element = m_first;
        m_first = After(element);
        return element;
    }

    /// Removes the element behind @p before, or the front if that is null.
    void RemoveAfter(T* before)
    {
        if (before == nullptr)
        {
            Pop();
            return;
        }
        m_last = After(before) == m_last ? before : m_last;
        before->next = After(before)->next;
    }

    /// Takes time in the length of the queue.
    void Remove(const T* element)
    {
        IntrusiveFifo kept;
        while (!IsEmpty())
        {
            if (T* candidate = Pop(); candidate != element)
            {
                kept.Push(candidate);
            }
        }
        *this = kept;
    }

  private:
    T* m_first = nullptr;
    T* m_last = nullptr;
};

} // namespace ns3::dml::detail

#endif // DML_INTRUSIVE_FIFO_H
