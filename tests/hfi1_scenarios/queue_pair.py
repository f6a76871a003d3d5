"""What both ends of a TID RDMA connection do alike, after a reading of the hfi1 driver in Linux 6.1 and 6.12."""
from __future__ import annotations

import random
from collections import deque
from typing import Any, Callable, Optional, TypeVar

from trace_lines import Printer

MTU, PACKETS, RING, WINDOW = 8192, 32, 8, 4
NO_FLOW, NO_GENERATION, NONE = 32, 0xFFFFF, 0xFFFFFFFF
WRITE, READ = 0xF0, 0xF1
INIT, ACTIVE, RESEND, COMPLETE = 1, 3, 4, 9
IDLE, ACKNOWLEDGE = 2, 0x11
WRITE_REQ, WRITE_RESP, DATA, DATA_LAST, READ_REQ, READ_RESP, RESYNC = range(0xE0, 0xE7)
QP_TIMEOUT = 67109  # Microseconds, for timeout code 14.

# Queue slot 0 and SSN 1 went to the parameter exchange, before the trace starts.
INITIAL: dict[str, int] = {name: value for names, value in [
    ("s_cur s_tail s_head s_acked s_last r_head_ack_queue s_tail_ack_queue s_acked_ack_queue r_tid_alloc", 1),
    ("msn num_sge wr_num_sge", 1), ("s_tid_cur s_tid_tail s_tid_head r_tid_head r_tid_tail r_tid_ack", NONE),
    ("s_retry tid_s_retry", 7), ("ssn qpt send_flags", 2), ("s_state r_state", IDLE), ("s_ack_state", ACKNOWLEDGE),
    ("tid_s_state", WRITE_RESP), ("qp_state", 3)] for name in names.split()}
BITS: dict[str, dict[str, int]] = {
    "s_flags": {"wait_halt": 26, "wait_resp": 27, "wait_space": 28},
    "r_flags": {"restarted": 1},
    "ps_flags": {"reap_timer": 2, "ack_pending": 4, "wait_ack": 15, "retry_timer": 17, "sw_psn": 19},
}
Self = TypeVar("Self", bound="State")


def mask(psn: int) -> int:
    return psn & 0x7FFFFFFF


def delta(later: int, earlier: int) -> int:
    return mask(later - earlier + 2**30) - 2**30


class Host:
    """The clock, the packets on the wire and the timers. Each event takes a microsecond."""

    def __init__(self, printer: Printer, now: int, leftovers: Optional[random.Random]) -> None:
        self.printer, self.now, self.leftovers, self.cqes = printer, now, leftovers, 0
        self.work: deque[Callable[[], object]] = deque()
        self.timers: list[tuple[int, Callable[[], object]]] = []

    def wire(self, handler: Callable[..., object], *arguments: object) -> None:
        self.work.append(lambda: handler(*arguments))

    def after(self, delay: int, handler: Callable[[], object]) -> None:
        self.timers.append((self.now + delay, handler))

    def uninitialised(self, names: str) -> dict[str, int]:
        return {name: self.leftovers.getrandbits(32) if self.leftovers else 0 for name in names.split()}

    def run(self) -> None:
        while self.work or self.timers:
            if not self.work:  # A timer fires only when the wire is quiet.
                self.timers.sort(key=lambda timer: timer[0])
                due, handler = self.timers.pop(0)
                self.now = max(self.now, due)
                self.wire(handler)
            self.work.popleft()()


class State:
    """Driver variables, named as the events name them. One that was never set reads as 0."""

    def __getattr__(self, name: str) -> Any:
        return 0

    def set(self: Self, **values: Any) -> Self:
        vars(self).update(values)
        return self

    def add(self: Self, **steps: int) -> Self:
        return self.set(**{name: getattr(self, name) + step for name, step in steps.items()})


class Qp(State):
    """One end of a connection with its one request. Ring positions count up, and wrap only when printed."""

    def __init__(self, host: Host, qpn: int, **values: Any) -> None:
        self.host = host
        leftovers = "idx generation fspsn flpsn r_next_psn resp_ib_psn ib_spsn ib_lpsn length"
        self.flows = [State().set(**host.uninitialised(leftovers)) for _ in range(RING)]
        self.set(qpn=qpn, side=type(self).__name__.lower(), wqe=0x5EED0000 + qpn, wr_id=0xFFFF888100000000 + (qpn << 8))
        self.set(**INITIAL, **values).load_hw_flow(NO_FLOW, NO_GENERATION)

    def flow(self, slot: int) -> State:
        return self.flows[slot % RING]

    def emit(self, events: str, slot: int = 0, **extra: Any) -> None:
        for event in (name if name.startswith("rvt") else "hfi1_" + name for name in events.split()):
            values = {**vars(self), **(vars(self.flow(slot)) if "_tid_flow_" in event else {}), "index": slot, **extra}
            values |= {word: sum(getattr(self, name) << bit for name, bit in bits.items()) for word, bits in BITS.items()}
            values |= {name: values.get(name, 0) % RING for name in "index setup_head clear_tail flow_idx acked_tail".split()}
            self.host.now += 1
            self.host.printer.show(self.host.now, event, values)

    def load_hw_flow(self, index: int, generation: int) -> None:
        self.set(hw_flow_index=index, generation=generation, fpsn=0, hw_psn=generation << 11, hw_error=0, sw_psn=0)

    def number(self, flow: State, packets: int) -> None:
        """Gives a segment the next KDETH PSNs of the loaded generation."""
        first = self.generation << 11 | self.fpsn
        self.add(fpsn=packets)
        flow.set(generation=self.generation, fspsn=first, flpsn=first + packets - 1, r_next_psn=first)

    def open_segment(self, **ib_psns: int) -> None:
        """The event comes before the numbering, so it shows what the slot held earlier."""
        if self.hw_flow_index == NO_FLOW:
            self.load_hw_flow(*self.free_flow)
        flow = self.flow(self.setup_head).set(npagesets=2, tnode_cnt=1, tidcnt=1, length=PACKETS * MTU)
        self.emit("tid_flow_alloc", self.setup_head)
        self.number(flow, PACKETS)
        flow.set(idx=self.hw_flow_index, resp_ib_psn=0, **ib_psns)
        self.add(setup_head=1)

    def learn_segment(self, peer: State) -> State:
        told = {name: getattr(peer, name) for name in "idx generation fspsn flpsn length tidcnt".split()}
        return self.flow(self.setup_head).set(sent=0, tid_idx=0, tid_offset=0, **told)

    def send_segment(self, event: str) -> None:
        flow = self.flow(self.clear_tail)
        for left in reversed(range((flow.length - flow.sent) // MTU)):
            flow.set(tid_offset=flow.sent).add(sent=MTU)
            self.emit(event, self.clear_tail)
            sequence = (flow.flpsn - left) & 0x7FF
            if sequence in self.lose:
                self.lose.remove(sequence)
                if self.damages:
                    self.host.wire(self.peer.kdeth_error, 1 << 63)
            elif not self.cut_at or sequence < self.cut_at:
                self.host.wire(self.peer.hardware, flow.flpsn - left, mask(flow.ib_lpsn - left), left == 0)
        flow.set(tid_idx=1, tid_offset=0)
        self.add(clear_tail=1)

    def kdeth_error(self, error_bits: int) -> None:
        self.emit("msg_handle_kdeth_eflags", qpn=0, msg="Kdeth error: rhf ", more=error_bits | 2063)

    def hardware(self, kpsn: int, ib_psn: int, last: bool) -> None:
        """Packets in order are silent. After a gap, software checks every packet."""
        if kpsn == self.hw_psn and not self.hw_error:
            self.add(hw_psn=1)
        else:
            self.set(hw_error=1).kdeth_error(2 << 56)
        packet = self.flow(self.clear_tail), kpsn, ib_psn
        if (not self.hw_error or self.software_check(*packet)) and last:
            self.segment_done(*packet)
