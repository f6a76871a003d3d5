#!/usr/bin/env python3
"""Prints constructed hfi1 TID RDMA traces as ftrace text. Nothing here was recorded from Omni-Path hardware.

Requesters are on 0000:18:00.0 and CPU 2. Responders are on 0000:af:00.0 and CPU 9, with the requester's QPN plus 2.
Scenario a starts at 100 s, b at 101 s, and so on.
"""
import argparse
import random
import signal
import sys
from dataclasses import dataclass
from typing import Optional

sys.dont_write_bytecode = True

from queue_pair import READ, WRITE, Host
from requester import Requester
from responder import Responder
from trace_lines import Printer

PLAIN_WRITE = 0


@dataclass
class Connection:
    opcode: int
    qpn: int
    psn: int
    segments: int
    lose: tuple[int, ...] = ()  # The sequence numbers of data packets that are lost, once for each time.
    damages: bool = False  # They arrive, but with a bad ICRC.
    lacks: Optional[str] = None  # What the responder is short of at first: "flows" or "entries".
    cut_at: int = 0  # Nothing reaches the responder from this sequence number on.


SCENARIOS: dict[str, tuple[str, list[Connection]]] = {
    "a": ("clean WRITEs", [Connection(WRITE, 0x10, 0x1000, 10), Connection(WRITE, 0x12, 0x2000, 3)]),
    "b": ("a clean READ", [Connection(READ, 0x20, 0x3000, 4)]),
    "c": ("READs that lose a packet",
          [Connection(READ, 0x30, 0x4000, 3, lose=(42,)), Connection(READ, 0x34, 0x5000, 2, lose=(5,))]),
    "d": ("WRITEs that lose a packet, twice and once",
          [Connection(WRITE, 0x40, 0x6000, 3, lose=(42, 42)), Connection(WRITE, 0x44, 0x7000, 3, lose=(42,))]),
    "e": ("no free hardware flow", [Connection(WRITE, 0x50, 0x8000, 2, lacks="flows")]),
    "f": ("PSNs that pass 2^24 and wrap at 2^31",
          [Connection(READ, 0x60, 0xFFFFD0, 3), Connection(WRITE, 0x64, 0xFFFFFE, 4),
           Connection(READ, 0x68, 0x7FFFFFD0, 3), Connection(WRITE, 0x6C, 0x7FFFFFFE, 4)]),
    "g": ("no free TID entries", [Connection(WRITE, 0x70, 0x9000, 2, lacks="entries")]),
    "h": ("a damaged READ packet", [Connection(READ, 0x80, 0xA000, 2, lose=(40,), damages=True)]),
    "i": ("a large WRITE after TID RDMA was declined", [Connection(PLAIN_WRITE, 0x90, 0xB000, 4)]),
    "j": ("a path that fails in the middle of a WRITE", [Connection(WRITE, 0xA0, 0xC000, 2, cut_at=40)]),
}


def play(host: Host, connections: list[Connection]) -> None:
    for number, each in enumerate(connections):
        shared = {"lose": list(each.lose), "damages": each.damages, "free_flow": (number, 0x1A000 + each.qpn * 16)}
        requester = Requester(host, each.qpn, r_psn=0x900, dev="0000:18:00.0", ib_dev="hfi1_0", cpu=2,
                              cut_at=each.cut_at, **shared)
        responder = Responder(host, each.qpn + 2, r_psn=each.psn, dev="0000:af:00.0", cpu=9, lacks=each.lacks, **shared)
        requester.set(peer=responder.set(peer=requester)).post(each.opcode, each.psn, each.segments)
    host.run()


def main() -> None:
    listing = "\n".join(f"  {letter}  {title}" for letter, (title, _) in SCENARIOS.items())
    parser = argparse.ArgumentParser(description=__doc__, epilog=listing, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scenarios", nargs="*", default=list("abcdef"), help="letters (default: a to f)")
    parser.add_argument("--flow-flags", action="store_true", help="the layout and READ behaviour of Linux 5.1")
    parser.add_argument("--side", choices=["requester", "responder"], help="only what one end would record")
    parser.add_argument("--leftovers", type=int, metavar="SEED", help="random values, not 0, in uninitialised fields")
    arguments = parser.parse_args()
    if set(arguments.scenarios) - set(SCENARIOS):
        parser.error("a scenario is one of the letters " + ", ".join(SCENARIOS))
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    leftovers = None if arguments.leftovers is None else random.Random(arguments.leftovers)
    for letter in sorted(set(arguments.scenarios)):
        start = (100 + list(SCENARIOS).index(letter)) * 10**6
        play(Host(Printer(arguments.flow_flags, arguments.side), start, leftovers), SCENARIOS[letter][1])


if __name__ == "__main__":
    main()
