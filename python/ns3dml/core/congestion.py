# SPDX-License-Identifier: GPL-2.0-only
"""Congestion control at the sender, for prototypes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from ..errors import Error

if TYPE_CHECKING:
    from .._core import Ack, FlowContext, Nack, PathInfo, Sender


@dataclass(frozen=True)
class EcnProfile:
    """Switches mark nothing up to `min_bytes` of queue, and everything beyond `max_bytes`."""

    min_bytes: float
    max_bytes: float
    max_probability: float = 1.0


class CongestionControl:
    """Each connection has an instance of its own, which starts at line rate with no window."""

    _dml_sender: Sender | None = None

    def ecn_profile(self) -> EcnProfile | None:
        """How switches should mark this algorithm's packets. It is asked after `on_start`."""
        return None

    def on_start(self) -> None:
        """The connection is set up, and `path` can be read."""

    def choose_path(self, sequence: int) -> int | None:
        """A number from 0 to 255 for the next packet, or None to leave it to `routing: reps`."""
        return None

    def on_send(self, sequence: int, payload_bytes: int) -> None:
        """A packet is about to leave."""

    def on_ack(self, ack: Ack) -> None:
        """An ACK has arrived."""

    def on_nack(self, nack: Nack) -> None:
        """A packet was trimmed, and will be resent."""
        self.on_loss("nak")

    def on_credit(self, wire_bytes: int) -> None:
        """The receiver has granted so many more bytes."""

    def on_loss(self, signal: Literal["nak", "timeout"]) -> None:
        """The sender is about to retransmit."""

    def on_timer(self, timer: int) -> None:
        """A timer from `start_timer` has run out."""

    def on_idle(self) -> None:
        """Everything that was queued has been acknowledged."""

    def on_resume(self, idle_for: float) -> None:
        """A message ends the idle period."""

    @property
    def now(self) -> float:
        return self.__sender().now()

    @property
    def path(self) -> PathInfo:
        return self.__sender().path()

    @property
    def context(self) -> FlowContext:
        return self.__sender().context()

    @property
    def next_sequence(self) -> int:
        """The offset of the next byte to send. Once an ACK passes it, a round trip is over."""
        return self.__sender().next_sequence()

    def get_rate(self) -> float:
        return self.__sender().rate()

    def set_rate(self, bits_per_second: float) -> None:
        """On the wire. It is kept between 1 Kb/s and the line rate."""
        self.__sender().set_rate(bits_per_second)

    def set_window(self, payload_bytes: float) -> None:
        """The most that may be unacknowledged. One packet always may; infinity lifts it."""
        self.__sender().set_window(payload_bytes)

    def set_class(self, traffic_class: int) -> None:
        self.__sender().set_class(traffic_class)

    def get_bytes_in_flight(self) -> int:
        """The payload that is neither acknowledged nor taken as lost."""
        return self.__sender().bytes_in_flight()

    def resend(self, sequence: int) -> None:
        """Takes the packet that begins there as lost, if it is under way."""
        self.__sender().resend(sequence)

    def use_credit(self, window: float) -> None:
        """In `on_start`: packets cost credit, which the receiver grants at its line rate.

        The sender asks for up to `window` bytes on the wire ahead, and has none at first.
        """
        self.__sender().use_credit(window)

    def get_credit(self) -> float:
        return self.__sender().credit()

    def set_credit(self, wire_bytes: float) -> None:
        """Gives it credit that nobody granted, or takes some away."""
        self.__sender().set_credit(wire_bytes)

    def start_timer(self, timer: int, delay: float) -> None:
        """Calls `on_timer(timer)` once. Timers are 0 to 15, and starting a running one moves it."""
        self.__sender().start_timer(timer, delay)

    def stop_timer(self, timer: int) -> None:
        self.__sender().stop_timer(timer)

    def __sender(self) -> Sender:
        if self._dml_sender is None:
            raise Error("a congestion control cannot act before on_start")
        return self._dml_sender
