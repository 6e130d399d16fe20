// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_ROW_LOG_H
#define DML_ROW_LOG_H

#include <array>
#include <boost/iterator/counting_iterator.hpp>
#include <boost/iterator/transform_iterator.hpp>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <vector>

namespace ns3::dml
{
namespace detail
{

using RowCells = std::array<int64_t, 8>;

/// Rows that move to a nameless temporary file as they grow, or stay in memory if that fails.
class RowStore
{
  public:
    void Append(const RowCells& row);
    uint64_t GetSize() const;
    RowCells Get(uint64_t index) const;

  private:
    void Spill();

    std::shared_ptr<std::FILE> m_file;
    bool m_canSpill = true;
    uint64_t m_rowsInFile = 0;
    std::vector<RowCells> m_latest;
    mutable uint64_t m_firstCached = 0;
    mutable std::vector<RowCells> m_cache;
};

} // namespace detail

/// A table of results that may be too long for memory. Rows come by value, and copies share them.
template <typename Row>
class RowLog
{
  public:
    void Append(const Row& row)
    {
        m_store->Append(row.Pack());
    }

    uint64_t size() const
    {
        return m_store->GetSize();
    }

    bool empty() const
    {
        return size() == 0;
    }

    Row operator[](uint64_t index) const
    {
        return Row::Unpack(m_store->Get(index));
    }

    auto begin() const
    {
        return At(0);
    }

    auto end() const
    {
        return At(size());
    }

  private:
    struct Reader
    {
        std::shared_ptr<const detail::RowStore> store;

        Row operator()(uint64_t index) const
        {
            return Row::Unpack(store->Get(index));
        }
    };

    boost::transform_iterator<Reader, boost::counting_iterator<uint64_t>> At(uint64_t index) const
    {
        return {index, Reader{m_store}};
    }

    std::shared_ptr<detail::RowStore> m_store = std::make_shared<detail::RowStore>();
};

} // namespace ns3::dml

#endif // DML_ROW_LOG_H
