"""Prints hfi1 and rdmavt events as ftrace does."""
import re
from dataclasses import dataclass
from typing import Any, Optional

# By event name prefix. "a=x" is short for "a 0x{a:x}" and "a=u" for "a {a}". <...> is printed by early drivers only.
# "b.a" is the field a, filled from the variable b_a: the driver has several things called psn, state or s_state.
LAYOUTS: dict[str, str] = {
    "hfi1_tid_flow_": "qpn=x flow {index}: idx=u resp_ib_psn=x generation=x fpsn 0x{fspsn:x}-{flpsn:x} r_next_psn=x "
    "ib_psn 0x{ib_spsn:x}-{ib_lpsn:x} npagesets=u tnode_cnt=u tidcnt=u tid_idx=u tid_offset=u length=u sent=u",
    "hfi1_tid_req_": "qpn=x newreq=u opcode=x psn=x lpsn=x cur_seg=u comp_seg=u ack_seg=u alloc_seg=u total_segs=u "
    "setup_head=u clear_tail=u flow_idx=u acked_tail=u state=u r_ack_psn=x r_flow_psn=x "
    "r_last_ackd 0x{r_last_acked:x} s_next_psn=x",
    "hfi1_tid_read_sender_": "qpn=x newreq=u tid_r_reqs=u tid_r_comp=u pending_tid_r_segs=u s_flags=x ps_flags=x "
    "iow_flags=x tid.s_state=x hw_flow_index=u generation=x fpsn=x< flow_flags=x>",
    "hfi1_tid_write_sender_": "qpn=x newreq=u s_tid_cur=u s_tid_tail=u s_tid_head=u pending_tid_w_resp=u "
    "n_requests=u n_tid_requests=u s_flags=x ps_flags=x iow_flags=x tid.s_state=x tid.s_retry=u",
    "hfi1_tid_write_rsp_": "qpn=x r_tid_head=u r_tid_tail=u r_tid_ack=u r_tid_alloc=u alloc_w_segs=u "
    "pending_tid_w_segs=u sync_pt {sync_pt:bool} ps_nak_psn=x ps_nak_state=x prnr_nak_state=x hw_flow_index=u "
    "generation=x fpsn=x< flow_flags=x> resync {resync:bool}r_next_psn_kdeth=x",
    "hfi1_rsp_": "qpn=x qp.state=x s_state=x rx.psn=x r_psn=x r_state=x r_flags=x r_head_ack_queue=u "
    "s_tail_ack_queue=u s_acked_ack_queue=u s_ack_state=x s_nak_state=x s_flags=x ps_flags=x iow_flags=x",
    "hfi1_sender_": "qpn=x qp.state=x s_cur=u s_tail=u s_head=u s_acked=u s_last=u s_psn=x s_last_psn=x s_flags=x "
    "ps_flags=x iow_flags=x s_state=x s_num_rd=u s_retry=u",
    "hfi1_tid_rdma_rcv_err": "qpn=x s_flags=x qp.state=x s_acked_ack_queue=u s_tail_ack_queue=u r_head_ack_queue=u "
    "rx.opcode=x rx.psn=x r_psn=x  diff=u",
    "hfi1_rcv_tid_ack": "qpn=x aeth=x rx.psn=x req_psn=x resync_psn=x",
    "hfi1_eflags_err_write": "qpn=x  TID ERR: RcvType 0x{rcv_type:x} RcvTypeError 0x{rte:x} PSN 0x{rx.psn:x}",
    "hfi1_msg_": "qpn=x {msg} 0x{more:x}",
    "hfi1_opfn_data_": "qpn=x (state 0x{qp.state:x}) Capcode {capcode} data=x",
    "hfi1_rc_ack_do": "qpn=x aeth=x rx.psn=x opcode=x spsn=x lpsn=x",
    "hfi1_qpsleep": "qpn=x flags=x s_flags=x ps_flags=x iow_flags=x",
    "hfi1_qp_send_completion": "qpn=x qpt=u wqe {wqe:016x} idx=u wr_id {wr_id:x} length=u ssn=u opcode {opcode:x} "
    "send_flags {send_flags:x}",
    "rvt_post_one_wr": "wqe {wqe:016x} wr_id {wr_id:x} send_flags {send_flags:x} qpn {qpn:x} qpt=u psn {psn:x} "
    "lpsn {lpsn:x} ssn {ssn:x} length=u opcode 0x{opcode:02x},{opcode:wr} size=u avail=u head=u last=u pid=u "
    "num_sge=u wr_num_sge=u",
    "rvt_cq_": "idx=u wr_id {wr_id:x} status=u opcode {wc.opcode},{wc.opcode:wc} length=u qpn {qpn:x} "
    "flags {flags:x} imm {imm:x}",
}
NAMES: dict[str, dict[int, str]] = {
    "bool": {0: "no", 1: "yes"},
    "wc": {1: "RDMA_WRITE", 2: "RDMA_READ"},
    "wr": {0: "RDMA_WRITE", 0xF0: "RESERVED1", 0xF1: "RESERVED2"},
}
FIELD = re.compile(r"{([\w.]+):?(\w*)}")
SHORTHAND = re.compile(r"((?:\w+\.)?(\w+))=([xu])")


@dataclass
class Printer:
    flow_flags: bool  # The layout and READ behaviour of the first drivers, which flagged software checking per flow.
    side: Optional[str]

    def show(self, microseconds: int, event: str, values: dict[str, Any]) -> None:
        if self.side not in (None, values["side"]):
            return
        layout = next(text for prefix, text in LAYOUTS.items() if event.startswith(prefix))
        device = "" if "_msg_" in event else "[{ib.dev}] " if "rvt" in event else "[{dev}] "
        layout = re.sub(r"<(.*?)>", r"\1" * self.flow_flags, device + layout)
        layout = SHORTHAND.sub(lambda m: f"{m[2]} " + ("0x{%s:x}" if m[3] == "x" else "{%s}") % m[1], layout)

        def field(match: re.Match[str]) -> str:
            value = values.get(match[1].replace(".", "_"), 0)
            return NAMES[match[2]][value] if match[2] in NAMES else format(value, match[2])

        pid, flags = ("100  ", "d...") if self.flow_flags else ("100    ", "d....")
        print(f"{'constructed':>16}-{pid} [{values['cpu']:03}] {flags} {microseconds / 1e6:12.6f}: {event}:",
              FIELD.sub(field, layout))
