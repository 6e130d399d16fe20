// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_UNUSED_SETTINGS_H
#define DML_UNUSED_SETTINGS_H

#include "dml-attribute-defaults.h"

#include "ns3/dml-transport.h"

#include <memory>
#include <optional>

namespace ns3::dml::detail
{

/// Finds the settings that do nothing in a run: above all, the attribute defaults that somebody has
/// changed and that no object takes while this lives.
class UnusedSettings
{
  public:
    UnusedSettings();

    /// One warning that names them all, if there are any. @param transport One on a fabric.
    void Report(const Transport& transport) const;

  private:
    struct Attribute
    {
        std::string name;
        std::string type;
        /// Null if there is no way to tell.
        std::shared_ptr<const bool> isTaken;
    };

    std::vector<Attribute> m_changed;
    std::optional<ScopedDefaults> m_watchers;
};

} // namespace ns3::dml::detail

#endif // DML_UNUSED_SETTINGS_H
