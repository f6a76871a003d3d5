"""The end that posts the work request."""
from queue_pair import (ACTIVE, COMPLETE, DATA, DATA_LAST, IDLE, MTU, PACKETS, QP_TIMEOUT, READ, READ_REQ, READ_RESP,
                        RESEND, RESYNC, WRITE, WRITE_REQ, Qp, State, delta, mask)


class Requester(Qp):
    def post(self, opcode: int, psn: int, segments: int) -> None:
        """lpsn is not masked, so it can pass 2^31."""
        packets = segments * PACKETS
        self.set(opcode=opcode, psn=psn, s_psn=psn, s_last_psn=psn - 1, total_segs=segments, length=packets * MTU,
                 lpsn=psn + (segments if opcode == WRITE else packets) - 1, wc_opcode=2 if opcode == READ else 1)
        queue = {"newreq": 1, "size": 130, "avail": 127, "head": 1, "last": 1}
        if opcode in (READ, WRITE):
            self.set(tid_r_reqs=int(opcode == READ))
            self.host.wire(self.read_request if opcode == READ else self.write_request, 1)
            self.emit("tid_req_setup_tid_wqe", **queue)
        else:
            self.emit("opfn_data_conn_reply", capcode=1, data=1)
            self.host.wire(self.complete)
        self.emit("rvt_post_one_wr", **queue)
        self.add(s_head=1)

    def complete(self, status: int = 0) -> None:
        """Afterwards, events take opcode, psn and lpsn from the next send queue slot."""
        self.emit("qp_send_completion", idx=1)
        self.host.cqes += 1
        self.emit("rvt_cq_enter", idx=self.host.cqes, status=status)
        self.host.wire(lambda: self.emit("rvt_cq_poll", status=status))
        self.add(s_last=1, s_acked=1).set(s_retry=7, **self.host.uninitialised("psn lpsn"))
        self.set(opcode=WRITE if self.host.leftovers else 0)

    def acked(self, psn: int, syndrome: int = 0) -> None:
        self.emit("rc_ack_do sender_do_rc_ack", aeth=syndrome << 24 | self.peer.msn, rx_psn=psn, spsn=self.psn)
        if not syndrome:
            self.set(s_last_psn=psn, s_retry=7)

    def reset_psn(self, psn: int) -> None:
        self.set(s_state=READ_RESP if delta(psn, self.psn) else IDLE, s_cur=1, s_psn=psn, s_num_rd=0, pending_tid_r_segs=0)
        if self.s_state == READ_RESP and not self.host.printer.flow_flags:
            self.emit("tid_req_update_num_rd_atomic")
        self.emit("sender_reset_psn")

    def rewind(self, slot: int, sent: int) -> None:
        """Goes back into this segment; later ones start over."""
        self.emit("tid_flow_restart_req", slot)
        self.flow(slot).set(sent=sent, tid_offset=sent, tid_idx=0)
        for later in range(slot + 1, self.setup_head):
            self.flow(later).set(sent=0, tid_idx=0)
        self.emit("tid_flow_restart_req tid_req_restart_req", slot)

    def read_request(self, newreq: int = 0) -> None:
        """Asks for one segment, then for the next."""
        first = self.s_state == IDLE
        if first:
            self.emit("tid_read_sender_make_req tid_req_make_req_read", newreq=newreq)
            self.set(state=ACTIVE if newreq else RESEND, cur_seg=0, flow_idx=self.clear_tail, s_next_psn=self.s_psn)
        if self.s_state == READ_RESP:
            self.set(state=RESEND, cur_seg=self.comp_seg, flow_idx=self.clear_tail).rewind(self.clear_tail, sent=0)
        else:
            self.emit("tid_req_build_read_req")
        if self.flow_idx == self.setup_head:
            self.open_segment(ib_spsn=self.s_psn, ib_lpsn=self.s_psn + PACKETS - 1)
        flow = self.flow(self.flow_idx).set(sent=0)
        self.emit("tid_flow_build_read_pkt", self.flow_idx)
        self.add(cur_seg=1, flow_idx=1, pending_tid_r_segs=1, s_num_rd=1, s_tail=newreq)
        self.host.wire(self.peer.read_request, mask(flow.ib_spsn), flow.set(sent=flow.length))
        self.set(s_state=READ_REQ, s_psn=flow.ib_lpsn + 1, s_next_psn=flow.ib_lpsn + 1)
        if not first:
            self.emit("tid_req_make_req_read")
        if self.cur_seg < self.total_segs:
            self.read_request()
        else:
            self.add(s_cur=1)

    def software_check(self, flow: State, kpsn: int, ib_psn: int) -> bool:
        """For READ data. Early drivers have no events here, and keep the expected PSN per QP."""
        early = self.host.printer.flow_flags
        keeper = self if early else flow
        if not early:
            self.emit("rsp_read_kdeth_eflags sender_read_kdeth_eflags tid_read_sender_kdeth_eflags "
                      "tid_req_read_kdeth_eflags tid_flow_read_kdeth_eflags", self.clear_tail, rx_psn=ib_psn)
        if not (self.sw_psn or self.flow_flags):
            keeper.set(r_next_psn=self.hw_psn)
            self.set(sw_psn=int(not early), flow_flags=int(early), restarted=1).emit("sender_restart_rc")
            self.add(s_retry=-1).reset_psn(flow.ib_spsn)
            self.read_request()
            return False
        if delta(kpsn, keeper.r_next_psn) < 0 or kpsn == keeper.r_next_psn == flow.flpsn:
            self.set(restarted=0)
        if kpsn != keeper.r_next_psn:
            return False
        keeper.add(r_next_psn=1)
        return True

    def segment_done(self, flow: State, kpsn: int, ib_psn: int) -> None:
        if not self.host.printer.flow_flags:
            flow.set(r_next_psn=kpsn + 1)
        self.emit("sender_rcv_tid_read_resp tid_req_rcv_read_resp tid_flow_rcv_read_resp", self.clear_tail)
        if self.add(pending_tid_r_segs=-1, s_num_rd=-1, clear_tail=1, comp_seg=1).comp_seg == self.total_segs:
            self.set(s_last_psn=self.lpsn).complete()
        self.acked(ib_psn)

    def write_request(self, newreq: int = 0) -> None:
        self.set(s_state=WRITE_REQ, state=ACTIVE if newreq else RESEND, wait_resp=1, s_tid_cur=1, s_tid_tail=1,
                 s_tid_head=1, pending_tid_w_resp=self.total_segs, n_tid_requests=1, s_psn=self.lpsn + 1)
        self.emit("tid_write_sender_make_req tid_req_make_req_write", newreq=newreq)
        self.add(s_cur=1, s_tail=newreq)
        self.host.wire(self.peer.write_request, self.psn, self.total_segs)

    def rnr_nak(self, psn: int) -> None:
        self.acked(psn, 0x2F)
        self.reset_psn(psn)
        self.host.after(1920, self.write_request)

    def write_response(self, psn: int, segment: State) -> None:
        self.acked(psn)
        self.add(pending_tid_w_resp=-1, comp_seg=1).learn_segment(segment).set(resp_ib_psn=psn)
        self.emit("tid_flow_rcv_write_resp tid_write_sender_rcv_resp tid_req_rcv_write_resp", self.setup_head)
        self.add(setup_head=1).set(state=ACTIVE, r_last_acked=self.r_last_acked or mask(psn - 1)).write_data()

    def write_data(self) -> None:
        while self.cur_seg < self.comp_seg:
            self.add(cur_seg=1).send_segment("tid_flow_build_write_data")
        self.set(wait_resp=int(self.cur_seg < self.total_segs), retry_timer=1)
        self.set(tid_s_state=DATA if self.wait_resp else DATA_LAST).arm_retry_timer()

    def arm_retry_timer(self) -> None:
        self.set(due=self.host.now + QP_TIMEOUT)
        self.host.after(QP_TIMEOUT, self.retry_timeout)

    def retry_timeout(self) -> None:
        if not self.retry_timer or self.host.now < self.due:
            return
        self.emit("tid_write_sender_retry_timeout")
        if not self.tid_s_retry:
            self.emit("msg_tid_retry_timeout", msg="Exhausted retries. Tid retry timeout = ", more=17)
            self.set(retry_timer=0).complete(status=12)
            return
        self.emit("tid_req_tid_retry_timeout")
        self.set(wait_halt=1, wait_ack=1, tid_s_state=RESYNC).add(tid_s_retry=-1)
        if self.cut_at:
            self.arm_retry_timer()
        else:
            self.host.wire(self.peer.got_resync, self.flow(self.setup_head - 1).generation + 1)

    def tid_ack(self, syndrome: int, psn: int, req_psn: int, resync_psn: int) -> None:
        nak, resync = syndrome == 0x60, psn & 0x7FF == 0x7FF
        self.emit("tid_write_sender_rcv_tid_ack rcv_tid_ack tid_req_rcv_tid_ack tid_flow_rcv_tid_ack", self.acked_tail,
                  aeth=syndrome << 24 | self.peer.msn, rx_psn=psn, req_psn=req_psn, resync_psn=resync_psn)
        while self.ack_seg < self.cur_seg and delta((resync_psn or psn) - nak, self.flow(self.acked_tail).flpsn) >= 0:
            self.set(r_last_acked=self.flow(self.acked_tail).resp_ib_psn).add(ack_seg=1, acked_tail=1)
            self.emit("tid_req_rcv_tid_ack")
            if self.ack_seg < self.total_segs:
                self.emit("tid_flow_rcv_tid_ack", self.acked_tail)
            else:
                self.set(state=COMPLETE).complete()
                self.emit("sender_rcv_tid_ack")
        self.emit("tid_req_rcv_tid_ack")
        self.set(wait_halt=0, wait_ack=0, tid_s_retry=7, retry_timer=int(self.ack_seg < self.cur_seg))
        if not (nak or resync):
            return
        for slot in range(self.acked_tail, self.setup_head if resync else self.acked_tail + 1):
            if resync:  # All that follows resync_psn moves to the start of the new generation.
                moved, shift = self.flow(slot), psn - resync_psn
                moved.set(generation=psn + 1 >> 11, fspsn=max(moved.fspsn + shift, psn + 1), flpsn=moved.flpsn + shift)
            self.emit("tid_flow_rcv_tid_ack", slot)
        self.set(r_ack_psn=psn + resync, cur_seg=self.ack_seg, clear_tail=self.acked_tail)
        flow = self.flow(self.acked_tail)
        self.rewind(self.acked_tail, sent=flow.length - (flow.flpsn + 1 - self.r_ack_psn) * MTU)
        self.write_data()
