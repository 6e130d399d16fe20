// SPDX-License-Identifier: GPL-2.0-only

#include "dml-unused-settings.h"

#include "ns3/boolean.h"
#include "ns3/data-rate.h"
#include "ns3/dml-error.h"
#include "ns3/dml-fabric.h"
#include "ns3/dml-registry.h"
#include "ns3/dml-text.h"
#include "ns3/double.h"
#include "ns3/integer.h"
#include "ns3/ipv4.h"
#include "ns3/queue-size.h"
#include "ns3/string.h"
#include "ns3/uinteger.h"

#include <utility>

namespace ns3::dml::detail
{
namespace
{

/// ns-3 copies an attribute's default for each object that it constructs, wherever that happens.
template <typename Value>
class WatchedValue final : public Value
{
  public:
    WatchedValue(const Value& value, std::shared_ptr<bool> isTaken)
        : Value(value),
          m_isTaken(std::move(isTaken))
    {
    }

    Ptr<AttributeValue> Copy() const override
    {
        *m_isTaken = true;
        return Value::Copy();
    }

  private:
    std::shared_ptr<bool> m_isTaken;
};

/// Null unless @p value is of one of these kinds.
template <typename Value, typename... Others>
Ptr<const AttributeValue>
WatchValue(const AttributeValue& value, const std::shared_ptr<bool>& isTaken)
{
    if (const auto* known = dynamic_cast<const Value*>(&value))
    {
        return Create<WatchedValue<Value>>(*known, isTaken);
    }
    if constexpr (sizeof...(Others) > 0)
    {
        return WatchValue<Others...>(value, isTaken);
    }
    return nullptr;
}

Ptr<const AttributeValue>
WatchDefault(const TypeId::AttributeInformation& attribute, const std::shared_ptr<bool>& isTaken)
{
    // A default that is given as text is parsed instead of copied.
    if (!attribute.checker->Check(*attribute.initialValue))
    {
        return nullptr;
    }
    return WatchValue<BooleanValue,
                      DataRateValue,
                      DoubleValue,
                      IntegerValue,
                      QueueSizeValue,
                      StringValue,
                      TimeValue,
                      TypeIdValue,
                      UintegerValue>(*attribute.initialValue, isTaken);
}

bool
IsChangedDefault(TypeId type, TypeId::AttributeInformation attribute)
{
    if (attribute.initialValue == attribute.originalInitialValue)
    {
        return false;
    }
    // A saved scenario sets all of the module's own attributes, and only those.
    const std::string value = FormatDefault(attribute);
    attribute.initialValue = attribute.originalInitialValue;
    return !IsBuiltIn(type) || value != FormatDefault(attribute);
}

/// Attributes that an object takes, and that this network then overrules or has no use for.
struct Overruled
{
    bool applies;
    /// Of their full names.
    std::vector<std::string> prefixes;
    std::string reason;
};

std::vector<Overruled>
ListOverruled(const NetworkConfig& config, bool hasInternet)
{
    const bool isTcp = config.transport == "tcp";
    const std::string socket = "ns3::TcpSocket::";
    const std::string base = "ns3::TcpSocketBase::";
    const std::string follows = "the transport tcp follows ";
    const std::string followsOwn = follows + "ns3::dml::TcpTransport::";
    const std::string switches = "ns3::dml::Switch::";
    return {
        {isTcp, {socket + "SegmentSize"}, follows + "network.payload"},
        {isTcp, {"ns3::TcpL4Protocol::SocketType"}, follows + "network.cc"},
        {isTcp,
         {socket + "SndBufSize", socket + "RcvBufSize", socket + "InitialSlowStartThreshold"},
         followsOwn + "BufferSize"},
        {isTcp, {socket + "InitialCwnd"}, followsOwn + "InitialWindow"},
        {isTcp, {socket + "ConnCount", socket + "DataRetries"}, followsOwn + "RetryLimit"},
        {isTcp,
         {socket + "ConnTimeout",
          base + "MinRto",
          base + "ClockGranularity",
          "ns3::RttEstimator::InitialEstimation"},
         followsOwn + "MinTimeout"},
        {isTcp, {base + "UseEcn"}, followsOwn + "UseEcn"},
        {isTcp,
         {socket + "DelAck",
          socket + "TcpNoDelay",
          socket + "PersistTimeout",
          base + "Timestamp",
          base + "MaxSegLifetime",
          "ns3::TcpSocketState::MaxPacingRate",
          "ns3::TcpL4Protocol::RttEstimatorType"},
         "the transport tcp sets up its own sockets"},
        {isTcp, {"ns3::dml::Dctcp::"}, "the dctcp of the transport tcp is ns3::TcpDctcp"},
        {config.IsFluid(), {switches, "ns3::dml::Flowlet::"}, "the transport fluid has no packets"},
        {!hasInternet, {"ns3::dml::PacketNetwork::"}, "the run has no IP packets"},
        {config.pfc, {switches + "DropFraction"}, "network.pfc is on"},
        {!config.pfc,
         {switches + "PauseFraction", switches + "ResumeOffset"},
         "network.pfc is off"},
    };
}

/// Empty if @p attribute is none of them.
std::string
ExplainOverruling(const std::vector<Overruled>& list, const std::string& attribute)
{
    for (const auto& [applies, prefixes, reason] : list)
    {
        for (const std::string& prefix : prefixes)
        {
            if (applies && attribute.rfind(prefix, 0) == 0)
            {
                return reason;
            }
        }
    }
    return "";
}

} // namespace

UnusedSettings::UnusedSettings()
{
    std::vector<AttributeDefault> watchers;
    std::map<std::string, std::shared_ptr<bool>> flags;
    const auto watch = [&](TypeId type, size_t index) {
        std::shared_ptr<bool>& flag = flags[type.GetAttributeFullName(index)];
        const auto fresh = std::make_shared<bool>(false);
        if (const auto value = WatchDefault(type.GetAttribute(index), fresh); value && !flag)
        {
            watchers.emplace_back(type, index, value);
            flag = fresh;
        }
        return flag;
    };
    ForEachDefault([&](TypeId type, size_t index, const TypeId::AttributeInformation& attribute) {
        if (IsChangedDefault(type, attribute))
        {
            // For a rare kind of value, another attribute of the type tells as much.
            std::shared_ptr<bool> isTaken = watch(type, index);
            for (size_t other = 0; !isTaken && other < type.GetAttributeN(); ++other)
            {
                const bool isConstructed =
                    (type.GetAttribute(other).flags & TypeId::ATTR_CONSTRUCT) != 0;
                isTaken = isConstructed ? watch(type, other) : nullptr;
            }
            m_changed.push_back({type.GetAttributeFullName(index), type.GetName(), isTaken});
        }
    });
    // All of these together come from an old result folder, and were nobody's choice.
    const auto isOld = [](const auto& changed) {
        return FIRST_RELEASE_DEFAULTS.count(changed.name) != 0;
    };
    if (static_cast<size_t>(std::count_if(m_changed.begin(), m_changed.end(), isOld)) ==
        FIRST_RELEASE_DEFAULTS.size())
    {
        m_changed.erase(std::remove_if(m_changed.begin(), m_changed.end(), isOld), m_changed.end());
    }
    m_watchers.emplace(std::move(watchers));
}

void
UnusedSettings::Report(const Transport& transport) const
{
    const NetworkConfig& config = transport.GetFabric()->GetConfig();
    const Ptr<Node> host = transport.GetNode(transport.GetTopology().GetHosts().front());
    const std::vector<Overruled> overruled =
        ListOverruled(config, PeekPointer(host->GetObject<Ipv4>()) != nullptr);
    std::map<std::string, std::vector<std::string>> namesByReason;
    for (const auto& [key, isSet] :
         {std::pair("network.ack_every", config.ackEvery != NetworkConfig().ackEvery),
          std::pair("network.recovery", config.recovery != Recovery::Auto)})
    {
        if (isSet && config.transport == "tcp")
        {
            namesByReason["TCP has its own ACKs and recovery"].emplace_back(key);
        }
    }
    if (config.trimming && (config.pfc || config.transport != "rdma"))
    {
        namesByReason["only rdma without PFC trims"].emplace_back("network.trimming");
    }
    if (config.queueLimit > 0 && (config.pfc || config.IsFluid()))
    {
        namesByReason["only packets without PFC meet it"].emplace_back("network.queue_limit");
    }
    for (const auto& [name, type, isTaken] : m_changed)
    {
        if (const std::string reason = ExplainOverruling(overruled, name); !reason.empty())
        {
            namesByReason[reason].push_back(name);
        }
        else if (isTaken && !*isTaken)
        {
            namesByReason["no " + type + " in this run took the value"].push_back(name);
        }
    }
    std::vector<std::string> parts;
    parts.reserve(namesByReason.size());
    for (const auto& [reason, names] : namesByReason)
    {
        parts.push_back(Concat(Join(names, ", "), " (", reason, ")"));
    }
    if (!parts.empty())
    {
        Warn("unused settings: " + Join(parts, "; "));
    }
}

} // namespace ns3::dml::detail
