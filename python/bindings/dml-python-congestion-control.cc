// SPDX-License-Identifier: GPL-2.0-only

#include "dml-python-part.h"

#include "ns3/dml-congestion-control.h"
#include "ns3/dml-pull-pacer.h"
#include "ns3/simulator.h"

namespace ns3::dml::python
{
namespace
{

/// An Ack without its packet, so that Python may keep it.
struct AckCopy
{
    double rtt;
    uint64_t sequence;
    uint64_t newBytes;
    uint64_t markedBytes;
    uint32_t path;
};

struct NackCopy
{
    uint64_t sequence;
    uint32_t payloadBytes;
    uint32_t path;
    bool wasTrimmedLast;
};

class PythonControl : public CongestionControl, public PythonPart
{
  public:
    using CongestionControl::GetBytesInFlight;
    using CongestionControl::GetContext;
    using CongestionControl::GetCredit;
    using CongestionControl::GetNextSequence;
    using CongestionControl::GetPath;
    using CongestionControl::Resend;
    using CongestionControl::SetClass;
    using CongestionControl::SetCredit;
    using CongestionControl::SetRate;
    using CongestionControl::SetWindow;
    using CongestionControl::StartTimer;
    using CongestionControl::StopTimer;
    using CongestionControl::UseCredit;

    std::optional<EcnProfile> GetEcnProfile() const override
    {
        const py::gil_scoped_acquire held;
        const py::object answer = GetAdapter(*this).attr("ecn_profile")();
        if (answer.is_none())
        {
            return std::nullopt;
        }
        const auto [least, most, chance] = answer.cast<std::tuple<double, double, double>>();
        return EcnProfile{least, most, chance};
    }

    void OnStart() override
    {
        const py::gil_scoped_acquire held;
        GetAdapter(*this).attr("start")(m_loan.GetHandle("this connection has been closed"));
        m_watchesSends = GetAdapter(*this).attr("watches_sends").cast<bool>();
        m_choosesPaths = GetAdapter(*this).attr("chooses_paths").cast<bool>();
    }

    void OnSend(DataPacket& packet) override
    {
        if (m_choosesPaths)
        {
            const py::gil_scoped_acquire held;
            const py::object path = GetAdapter(*this).attr("choose_path")(packet.GetSequence());
            packet.SetPath(path.is_none() ? packet.GetPath() : path.cast<uint32_t>());
        }
        if (m_watchesSends)
        {
            Call("on_send", packet.GetSequence(), packet.GetPayloadBytes());
        }
    }

    void OnAck(const Ack& ack) override
    {
        Call("on_ack",
             AckCopy{ToSeconds(ack.rtt), ack.sequence, ack.newBytes, ack.markedBytes, ack.path});
    }

    void OnNack(const Nack& nack) override
    {
        Call("on_nack", NackCopy{nack.sequence, nack.payloadBytes, nack.path, nack.wasTrimmedLast});
    }

    void OnCredit(uint64_t bytes) override
    {
        Call("on_credit", bytes);
    }

    void OnLoss(LossSignal signal) override
    {
        Call("on_loss", std::string(signal == LossSignal::Nak ? "nak" : "timeout"));
    }

    void OnTimer(uint32_t timer) override
    {
        Call("on_timer", timer);
    }

    void OnIdle() override
    {
        Call("on_idle");
    }

    void OnResume(Time idleFor) override
    {
        Call("on_resume", ToSeconds(idleFor));
    }

  private:
    template <typename... Arguments>
    void Call(const char* hook, Arguments... arguments)
    {
        const py::gil_scoped_acquire held;
        GetAdapter(*this).attr("control").attr(hook)(std::move(arguments)...);
    }

    Loan<PythonControl> m_loan{*this};
    bool m_watchesSends = false;
    bool m_choosesPaths = false;
};

using Sender = Handle<PythonControl>;

} // namespace

TypeId
DefineCongestionControl(TypeId type)
{
    return type.SetParent<CongestionControl>().AddConstructor<PythonControl>();
}

void
BindSender(py::module_& module)
{
    py::class_<AckCopy>(module, "Ack")
        .def_readonly("rtt", &AckCopy::rtt)
        .def_readonly("sequence", &AckCopy::sequence)
        .def_readonly("new_bytes", &AckCopy::newBytes)
        .def_readonly("marked_bytes", &AckCopy::markedBytes)
        .def_readonly("path", &AckCopy::path);
    py::class_<NackCopy>(module, "Nack")
        .def_readonly("sequence", &NackCopy::sequence)
        .def_readonly("payload_bytes", &NackCopy::payloadBytes)
        .def_readonly("path", &NackCopy::path)
        .def_readonly("was_trimmed_last", &NackCopy::wasTrimmedLast);
    py::class_<PathInfo>(module, "PathInfo")
        .def_readonly("line_rate", &PathInfo::lineRate)
        .def_readonly("bottleneck_rate", &PathInfo::bottleneckRate)
        .def_property_readonly("base_rtt",
                               [](const PathInfo& path) { return ToSeconds(path.baseRtt); })
        .def_property_readonly("network_rtt",
                               [](const PathInfo& path) { return ToSeconds(path.networkRtt); })
        .def_readonly("has_trimming", &PathInfo::hasTrimming)
        .def_readonly("switches", &PathInfo::switches)
        .def_readonly("payload_bytes", &PathInfo::payloadBytes)
        .def_readonly("wire_bytes", &PathInfo::wireBytes);
    py::class_<FlowContext>(module, "FlowContext")
        .def_readonly("job", &FlowContext::job)
        .def_readonly("iteration", &FlowContext::iteration)
        .def_readonly("bytes_sent", &FlowContext::bytesSent)
        .def_readonly("bytes_left", &FlowContext::bytesLeft)
        .def_readonly("weight", &FlowContext::weight);
    py::class_<Sender>(module, "Sender")
        .def("now",
             [](const Sender& sender) {
                 sender.Check();
                 return ToSeconds(Simulator::Now());
             })
        .def("path", [](const Sender& sender) { return sender->GetPath(); })
        .def("context", [](const Sender& sender) { return sender->GetContext(); })
        .def("next_sequence", [](const Sender& sender) { return sender->GetNextSequence(); })
        .def("rate", [](const Sender& sender) { return sender->GetRate(); })
        .def("set_rate", [](const Sender& sender, double rate) { sender->SetRate(rate); })
        .def("set_window", [](const Sender& sender, double bytes) { sender->SetWindow(bytes); })
        .def("set_class", [](const Sender& sender, uint32_t value) { sender->SetClass(value); })
        .def("bytes_in_flight", [](const Sender& sender) { return sender->GetBytesInFlight(); })
        .def("resend", [](const Sender& sender, uint64_t sequence) { sender->Resend(sequence); })
        .def("use_credit",
             [](const Sender& sender, double window) { sender->UseCredit<PullPacer>(window); })
        .def("credit", [](const Sender& sender) { return sender->GetCredit(); })
        .def("set_credit", [](const Sender& sender, double bytes) { sender->SetCredit(bytes); })
        .def("start_timer",
             [](const Sender& sender, uint32_t timer, double delay) {
                 sender->StartTimer(timer, FromSeconds(delay, "delay"));
             })
        .def("stop_timer", [](const Sender& sender, uint32_t timer) { sender->StopTimer(timer); });
}

} // namespace ns3::dml::python
