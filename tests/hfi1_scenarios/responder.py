"""The requester's peer."""
from queue_pair import (ACKNOWLEDGE, ACTIVE, COMPLETE, INIT, NO_FLOW, NO_GENERATION, PACKETS, QP_TIMEOUT, READ_REQ,
                        WINDOW, WRITE_REQ, WRITE_RESP, Qp, State, delta, mask)


class Responder(Qp):
    def read_request(self, psn: int, segment: State) -> None:
        """At this end, every segment is a request of its own. A duplicate lands in its entry's next slot."""
        self.emit("rsp_rcv_tid_read_req", rx_psn=psn)
        diff = delta(psn, self.r_psn)
        self.set(opcode=READ_REQ, psn=psn, lpsn=psn + PACKETS - 1, r_flow_psn=psn, total_segs=1, state=ACTIVE,
                 r_state=READ_REQ, setup_head=int(diff < 0), clear_tail=int(diff < 0), flow_idx=0)
        if diff:
            self.emit("rsp_tid_rcv_error tid_rdma_rcv_err tid_req_rcv_err", rx_psn=psn, diff=diff)
        else:
            self.add(msn=1, r_psn=PACKETS, r_head_ack_queue=1, s_tail_ack_queue=1, s_acked_ack_queue=1)
        self.learn_segment(segment).set(ib_spsn=psn, ib_lpsn=self.lpsn)
        self.set(flow_idx=self.setup_head).add(setup_head=1)
        self.emit("tid_flow_rcv_read_req tid_req_rcv_read_req", self.flow_idx)
        self.send_segment("tid_flow_build_read_resp")

    def write_request(self, psn: int, segments: int) -> None:
        self.emit("rsp_rcv_tid_write_req", rx_psn=psn)
        self.set(opcode=WRITE_REQ, r_state=WRITE_REQ, psn=psn, lpsn=psn + segments - 1, r_psn=psn + segments,
                 r_flow_psn=psn, total_segs=segments, state=INIT, r_head_ack_queue=2, r_tid_head=2, r_tid_tail=1)
        if not self.prnr_nak_state:
            self.add(msn=1).emit("tid_req_rcv_write_req")
        self.set(prnr_nak_state=0, s_nak_state=0).allocate()
        self.emit("tid_write_rsp_rcv_req")
        self.write_response()
        self.host.after(56 * QP_TIMEOUT, self.data_timeout)

    def data_timeout(self) -> None:
        if self.reap_timer:
            self.emit("msg_tid_timeout", msg="resource timeout = ", more=952)

    def allocate(self) -> None:
        """Opens as many segments as the window allows."""
        self.emit("rsp_tid_write_alloc_res tid_write_rsp_alloc_res")
        if self.r_tid_alloc == self.r_tid_head:
            if not self.alloc_w_segs:
                self.load_hw_flow(NO_FLOW, NO_GENERATION)
            return
        self.emit("tid_req_write_alloc_res")
        if self.alloc_seg == self.total_segs:
            self.add(r_tid_alloc=1).allocate()
        elif self.lacks and not self.wait_space:
            self.wait_for_resources()
        elif not self.lacks and self.alloc_w_segs < WINDOW:
            self.open_segment()
            self.set(wait_space=0).add(alloc_w_segs=1, alloc_seg=1).allocate()

    def wait_for_resources(self) -> None:
        """They are freed a millisecond later."""
        self.host.after(1000, lambda: self.set(lacks=None).write_response())
        if self.lacks == "entries":
            self.load_hw_flow(*self.free_flow)
            self.emit("msg_alloc_tids", msg=" insufficient tids: needed ", more=64)
        self.set(wait_space=1).emit("qpsleep", flags=1 << 28)
        self.set(r_psn=self.psn, s_nak_state=0x2F).emit("rsp_tid_write_alloc_res", rx_psn=self.psn)
        self.set(prnr_nak_state=1)

    def write_response(self) -> None:
        if self.prnr_nak_state == 1:
            self.host.wire(self.peer.rnr_nak, self.set(prnr_nak_state=2).psn)
        while self.cur_seg < self.total_segs:
            psn = mask(self.psn + self.cur_seg)
            self.set(s_ack_state=WRITE_RESP)
            self.emit("tid_req_build_write_resp tid_write_rsp_build_resp rsp_build_tid_write_resp", rx_psn=psn)
            self.allocate()
            if self.cur_seg == self.alloc_seg or self.prnr_nak_state:
                return
            self.emit("tid_flow_build_write_resp", self.flow_idx)
            self.host.wire(self.peer.write_response, psn, self.flow(self.flow_idx).set(resp_ib_psn=psn))
            self.set(state=ACTIVE, reap_timer=1).add(flow_idx=1, cur_seg=1, pending_tid_w_segs=1)
            self.emit("tid_req_make_rc_ack_write")
        self.set(s_ack_state=ACKNOWLEDGE, s_tail_ack_queue=2)

    def software_check(self, flow: State, kpsn: int, _ib_psn: int) -> bool:
        self.emit("eflags_err_write rsp_handle_kdeth_eflags tid_write_rsp_handle_kdeth_eflags "
                  "tid_req_handle_kdeth_eflags tid_flow_handle_kdeth_eflags", self.clear_tail, rte=2, rx_psn=kpsn)
        if not self.sw_psn:
            self.set(sw_psn=1, r_next_psn_kdeth=self.hw_psn)
            flow.set(r_next_psn=self.hw_psn)
        if kpsn == flow.r_next_psn:
            self.set(ps_nak_state=0, r_next_psn_kdeth=flow.add(r_next_psn=1).r_next_psn)
            return True
        if delta(kpsn, flow.r_next_psn) > 0 and not self.ps_nak_state:
            self.set(ps_nak_state=0x60, ps_nak_psn=flow.r_next_psn).tid_ack()
        return False

    def segment_done(self, flow: State, kpsn: int, _ib_psn: int) -> None:
        self.add(clear_tail=1, comp_seg=1, alloc_w_segs=-1)
        flow.set(r_next_psn=kpsn + 1)
        self.emit("rsp_rcv_tid_write_data tid_req_rcv_write_data tid_write_rsp_rcv_data", rx_psn=kpsn)
        self.set(r_tid_ack=1)
        if self.comp_seg == self.total_segs:
            self.add(r_tid_tail=1, s_acked_ack_queue=1)
        self.allocate()
        self.add(pending_tid_w_segs=-1).set(r_next_psn_kdeth=kpsn + 1).tid_ack()
        self.write_response()

    def got_resync(self, generation: int) -> None:
        self.load_hw_flow(self.hw_flow_index, generation)
        self.emit("tid_write_rsp_rcv_resync tid_req_rcv_resync")
        for slot in range(self.clear_tail, self.setup_head):
            flow = self.flow(slot)
            self.number(flow, flow.flpsn + 1 - flow.r_next_psn)
            self.emit("tid_flow_rcv_resync", slot)
        self.set(resync=1, ps_nak_state=0).tid_ack()
        self.set(resync=0, r_next_psn_kdeth=generation << 11)

    def tid_ack(self) -> None:
        self.set(ack_pending=1, r_tid_ack=1, reap_timer=int(self.pending_tid_w_segs > 0))
        self.emit("tid_write_rsp_make_tid_ack rsp_make_tid_ack tid_req_make_tid_ack", rx_psn=self.psn)
        if self.set(ack_seg=self.comp_seg, acked_tail=self.clear_tail).ack_seg == self.total_segs:
            self.set(state=COMPLETE, r_tid_ack=2)
        flow = self.flow(self.acked_tail if self.ps_nak_state or self.resync else self.acked_tail - 1)
        psn = flow.fspsn - 1 if self.resync else self.ps_nak_psn if self.ps_nak_state else flow.flpsn
        self.host.wire(self.peer.tid_ack, self.ps_nak_state, psn, flow.resp_ib_psn,
                       self.r_next_psn_kdeth - 1 if self.resync else 0)
        self.emit("tid_write_rsp_make_tid_ack tid_req_make_tid_ack")
        self.set(ack_pending=0)
