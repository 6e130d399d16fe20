// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_LOCATED_ERROR_H
#define DML_LOCATED_ERROR_H

#include "ns3/dml-error.h"
#include "ns3/dml-text.h"

namespace ns3::dml::detail
{

/// An Error whose message names its file and line already, and which is passed on as it is.
class LocatedError : public Error
{
  public:
    /// @param place Such as "jobs.csv:12".
    LocatedError(const std::string& place, const std::string& key, const std::string& cause)
        : Error(place + ": " + (key.empty() ? "" : ShowKey(key) + ": ") + cause)
    {
    }

  private:
    /// A key or a column's name may be the user's text, of any length.
    static std::string ShowKey(const std::string& key)
    {
        return IsPrintable(key) && key.size() <= 250 ? key : Quote(key);
    }
};

/// A place for errors and warnings. The path must outlive it.
struct FileLine
{
    std::string_view path;
    uint32_t line;

    [[noreturn]] void Fail(const std::string& key, const std::string& cause) const
    {
        throw LocatedError(Concat(path, ':', line), key, cause);
    }

    void Warn(const std::string& cause) const
    {
        detail::Warn(Concat(path, ':', line, ": ", cause));
    }
};

/// Runs @p action, and has `place.Fail` report its Error: at @p key, or else at the Error's own.
template <typename Place, typename Action>
auto
Blame(const Place& place, const std::string& key, Action action)
{
    try
    {
        return action();
    }
    catch (const LocatedError&)
    {
        throw;
    }
    catch (const Error& error)
    {
        place.Fail(key.empty() ? error.GetKey() : key, error.GetCause());
    }
}

} // namespace ns3::dml::detail

#endif // DML_LOCATED_ERROR_H
