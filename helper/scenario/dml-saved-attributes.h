// SPDX-License-Identifier: GPL-2.0-only

#ifndef DML_SAVED_ATTRIBUTES_H
#define DML_SAVED_ATTRIBUTES_H

#include "dml-section.h"

#include <map>
#include <string>

namespace ns3::dml::detail
{

/**
 * A saved scenario pins every attribute of its release, and so none that came later.
 * @return If @p attributes are a saved scenario's, those that it lacks, with the values under which
 * it runs as it did.
 */
std::map<std::string, std::string> ListImpliedAttributes(const Section& attributes);

} // namespace ns3::dml::detail

#endif // DML_SAVED_ATTRIBUTES_H
