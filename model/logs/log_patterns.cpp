#include "model/logs/log_patterns.h"

namespace rdmascope {
namespace {

using enum LogIncidentKind;

// clang-format off
constexpr LogPattern patternTable[] = {
    // Trace events, as they look when piped through `decode`, sent to the log or pasted without their columns.
    {"xprtrdma", "xprtrdma_wc_", R"(xprtrdma_wc_\w+: .*(status=|: )<wc>)"},
    {"svcrdma", "svcrdma_wc_", R"(svcrdma_wc_\w+: .*status=<wc>)"},
    {"svcrdma", "svcrdma_qp_error", R"(svcrdma_qp_error: .*event=<ev>)"},
    {"svcrdma", "svcrdma_cm_event", R"(svcrdma_cm_event: .*event=<cm>)"},
    {"xprtrdma", "xprtrdma_qp_e", R"(xprtrdma_qp_(error|event): .*: <ev>)"},
    {"xprtrdma", "xprtrdma_c", R"(xprtrdma_(conn_upcall|cm_event): .*: <cm>)"},
    {"rdma_cm", "cm_event_", R"(cm_event_(handler|done): .*tos=\d+ <cm>)"},
    {"rdma_cm", "cm_req_handler", R"(cm_req_handler: .*\(<ibcm>\))"},
    {"ib_cm", "icm_send_rej", R"(icm_send_rej: .*reason=<rej>)"},
    {"rdmavt", "rvt_cq_", R"(rvt_cq_\w+: .* status <wc>(.* qpn <qp:x>)?)"},

    {"mlx5", "WC error", R"(WC error: <wc>, Message)"},
    {"mlx5", "vendor syndrome", R"(syndrome 0x<syndrome>, vendor syndrome)"},
    {"mlx4", "local QP operation err", R"(local QP operation err<wc=2> \(QPN <qp:x>,)"},
    {"mlx4", "CQE contents", R"(CQE contents \w\w<qp:x> (\w{8} ){5}\w{4}<ve><syndrome> \w{8})"},
    {"mlx4", "device is going to be reset", R"(mlx4_core <who>: device is going to be reset)", DeviceFailed},
    {"mlx4", "Internal error detected", R"(mlx4_core <who>: Internal error detected)", DeviceFailed},
    {"mlx5", "health compromised", R"(mlx5_core <who>: .*health compromised)", DeviceFailed},
    {"mlx5", "Fatal error", R"(mlx5_core <who>: .*Fatal error \d+ detected)", DeviceFailed},
    {"mlx4", "WQE overflow", R"(QP <qp:x>: WQE overflow)", PostFailed},
    {"iommu", "IO_PAGE_FAULT", R"((mlx[45]_core|hfi1|bnxt_en|irdma|cxgb4|qedr) <who>: .*IO_PAGE_FAULT)", IommuFault},
    {"rxe", "non-flush error status", R"((<who>: )?(qp#<qp> \w+: )?non-flush error status = <wc>)"},
    {"siw", "got TERMINATE", R"(siw: got TERMINATE)", ProtocolError},
    {"hfi1", "hfi1_tid_", R"((<who>: )?\[QP<qp>\] hfi1_tid_(retry_)?timeout)", TidTimeout},

    {"isert", "isert", R"(isert\w*: .*(wr|tx) id \w+ status <wc>)"},
    {"isert", "isert", R"(isert\w*: (.*: )?<op> failure: <wc>)"},
    {"isert", "isert", R"(isert\w*: <wc>: wr id)"},
    {"isert", "wc.status", R"([TR]X wc\.status: <wc:x>)"},
    {"isert", "Unhandled RDMA CMA event", R"(Unhandled RDMA CMA event: <cm>)"},
    {"isert", "isert", R"(isert\w*: <ev>: conn\b)"},
    {"isert", "isert", R"(isert\w*: <cm>: (status <st> id|isert np))"},
    {"isert", "isert", R"(isert\w*: Connection rejected: <rej>)"},

    {"iser", "vend_err", R"((wr|tx) id \w+ status <wc> vend_err)"},
    {"iser", "iser", R"(\biser\w*: ?flush error<wc=5>: wr id)"},
    {"iser", "iser", R"(\biser\w*: ?<wc>: wr id)"},
    {"iser", "iser", R"(\biser\w*: (.*: )?<op> failure: <wc>)"},
    {"iser", "iser", R"(\biser\w*: ?(got )?(qp|cq|async) event <ev>)"},
    {"iser", "iser", R"(\biser\w*: ?(event <cm>|<cm>:) status <st> conn)"},
    {"iser", "iser", R"(\biser\w*: ?Unexpected RDMA CM event:? \(?<cm>)"},
    {"iser", "iser", R"(\biser\w*: ?Connection rejected: <rej>)"},
    {"iser", "iser", R"(\biser\w*: ?ib_post_\w+ failed,? (ret|err)[:=] ?<errno>)", PostFailed},
    {"iser", "ping timeout", R"(<who>: ping timeout of \d+ secs expired)", Timeout},
    {"iser", "detected conn error", R"(<who>: detected conn error)", RecoveryStarted},
    {"iser", "session recovery timed out", R"(<who>: session recovery timed out)", GaveUp},

    {"srp", "ib_srp:", R"((scsi <who>: )?ib_srp: failed <op> status <wc>)"},
    {"srp", "ib_srp:", R"((scsi <who>: )?ib_srp: <op> failed (with )?status <wc>)"},
    {"srp", "ib_srp:", R"(ib_srp: QP event <ev>)"},
    {"srp", "Unhandled CM event", R"(ib_srp: Unhandled CM event <ibcm|cm>)"},
    {"srp", "REJ reason", R"((scsi <who>: )?(ib_srp: )?REJ reason 0x<rej:x>)"},
    {"srp", "REJ reason", R"((scsi <who>: )?(ib_srp: )?REJ reason: <rej>)"},
    {"srp", "ib_srp:", R"((scsi <who>: )?ib_srp: reconnect succeeded)", Connected},
    {"srp", "ib_srp:", R"((scsi <who>: )?ib_srp: (Connection .*failed|reconnect failed))", ConnectFailed},
    {"srp", "ib_srp:", R"((scsi <who>: )?ib_srp: (DREQ received - )?connection closed)", ConnectionClosed},
    {"srp", "SRP abort called", R"((scsi <who>: )?SRP abort called)", Timeout},
    {"srp", "SRP reset_", R"((scsi <who>: )?(ib_srp: )?SRP reset_(host|device) called)", RecoveryStarted},
    {"srp", "fast_io_fail_tmo expired", R"(fast_io_fail_tmo expired for SRP \S+ / <who>\.)", Timeout},
    {"srp", "dev_loss_tmo expired", R"(dev_loss_tmo expired for SRP \S+ / <who>\.)", GaveUp},

    {"srpt", "with status", R"(<op> failed for (ioctx|idx) \w+ with status <wc>)"},
    {"srpt", "with status", R"(<op> for (ioctx|idx) \w+ failed with status <wc>)"},
    {"srpt", "ib_srpt", R"(ib_srpt.*(QP event|ASYNC event=|unrecognized IB event) ?<ev>)"},
    {"srpt", "ib_srpt", R"(ib_srpt.*unrecognized RDMA CM event <cm>)"},
    {"srpt", "ib_srpt", R"(ib_srpt.*unrecognized (IB )?CM event <ibcm>)"},
    {"srpt", "Received CM REJ", R"(Received CM REJ for ch <who>; reason <rej>)"},

    {"xprtrdma", "WC status", R"((recv|send) WC status <wc:x>,)"},
    {"xprtrdma", "WC opcode", R"(WC opcode \S+ status <wc:x>,)"},
    {"xprtrdma", "(stale), status", R"(frmr \w+ \(stale\), status <wc>)"},
    {"xprtrdma", "rpcrdma", R"(\brpcrdma: connection to <who> closed \(<errno>\))", ConnectionClosed},
    {"xprtrdma", "rpcrdma", R"(\brpcrdma: connection to <who> closed)", ConnectionClosed},
    {"xprtrdma", "rpcrdma", R"(\brpcrdma: connection to <who> on )", Connected},
    {"xprtrdma", "rpcrdma", R"(\brpcrdma: connection to <who> rejected: <rej>)"},
    {"xprtrdma", "rpcrdma", R"(\brpcrdma: removing device \S+ for <who>)", DeviceRemoved},
    {"xprtrdma", "rpcrdma", R"(\brpcrdma: <wr>: <wc>)"},
    {"xprtrdma", "rpcrdma", R"(\brpcrdma\w*: (SEND|rep \w+): <wc>)"},
    {"xprtrdma", "rpcrdma", R"(\brpcrdma\w*: <ev> on device )"},
    {"xprtrdma", "rpcrdma", R"(\brpcrdma\w*: .*\(ep 0x\w+( event 0x\w+)?\): <cm>)"},
    {"xprtrdma", "rpcrdma", R"(\brpcrdma\w*: ib_post_(send|recv) returned <errno>)", PostFailed},
    {"xprtrdma", "rpcrdma_reply_handler",
     R"(rpcrdma_reply_handler: (invalid rpcrdma reply|invalid version|short/invalid reply|duplicate reply))", ProtocolError},
    {"xprtrdma", "rpcrdma_reply_handler",
     R"(rpcrdma_reply_handler: (reply \w+ failed to match any request|no match for incoming xid))", ProtocolError},
    {"xprtrdma", "rpcrdma", R"(\brpcrdma\w*: (failed to (DMA |dma_)?map|Failed to DMA map))", MappingFailed},
    {"nfs", "not responding", R"(nfs: server <who> not responding)", NotResponding},
    {"nfs", "nfs: server", R"(nfs: server <who> OK)", Connected},

    {"svcrdma", "svcrdma:", R"(svcrdma: sq wc err status <wc>)"},
    {"svcrdma", "svcrdma:", R"(svcrdma: <wr>: <wc>)"},
    {"svcrdma", "svcrdma:", R"(svcrdma: QP (ERROR )?event <ev> received)"},
    {"svcrdma", "svcrdma:", R"(svcrdma: received CQ event (id=)?<ev>)"},
    {"svcrdma", "svcrdma:", R"(svcrdma: (Connect|Disconnect|Device removal|Unexpected event).*event ?= ?<cm>)"},

    {"rds", "RDS/IB", R"(RDS/IB: <op> completion on <who> had status <wc>)"},
    {"rds", "RDS/IB", R"(RDS/IB: <op> completion <who> status <wc>)"},
    {"rds", "Fatal QP Event", R"(Fatal QP Event <ev>)"},
    {"rds", "handling event", R"((conn \w+ id \w+|RDS\S*:|rds_\S+:) handling event <cm>)"},
    {"rds", "RDS: unknown event", R"(RDS: unknown event <cm>)"},

    {"nvmet_rdma", "nvmet_rdma", R"(nvmet_rdma: <op> for CQE (\w+ )?failed with status <wc>)"},
    {"nvmet_rdma", "nvmet_rdma", R"(nvmet_rdma: received IB QP event: <ev>)"},
    {"nvmet_rdma", "nvmet_rdma", R"(nvmet_rdma: received unrecognized RDMA CM event <cm>)"},
    {"nvmet_rdma", "nvmet_rdma", R"(nvmet_rdma: <cm>: status <st> id)"},
    {"nvmet_rdma", "nvmet_rdma", R"(nvmet_rdma: Connection rejected: <rej>)"},
    {"nvmet_rdma", "nvmet_rdma", R"(nvmet_rdma: rejecting connect request: status <nvme>)"},
    {"nvmet_rdma", "keep-alive timer", R"(nvmet: <who> keep-alive timer \(\d+ seconds\) expired)", Timeout},
    {"nvmet_rdma", "fatal error occurred", R"(nvmet: <who> fatal error occurred)", RecoveryStarted},

    {"nvme_rdma", "for CQE", R"((nvme <who>: )?<op> for CQE \w+ failed with status <wc>)"},
    {"nvme_rdma", "CM error event", R"(nvme <who>: CM error event <cm>)"},
    {"nvme_rdma", "Unexpected RDMA CM event", R"((nvme <who>: )?Unexpected RDMA CM event \(<cm>\))"},
    {"nvme_rdma", "): status", R"(nvme <who>: <cm>: status <st> id)"},
    {"nvme_rdma", "Connect rejected", R"((nvme <who>: )?Connect rejected: status <st> \((.*nvme status <nvme>)?)"},
    {"nvme_rdma", "nvme_rdma: QP event", R"(nvme_rdma: QP event <ev>)"},
    {"nvme_rdma", "rdma_resolve_", R"(nvme <who>: rdma_resolve_\w+ (wait )?failed \(<errno>\))", ConnectFailed},
    {"nvme_rdma", "rdma connection establishment", R"(nvme <who>: rdma connection \w+ failed \(<errno>\))", ConnectFailed},
    {"nvme_rdma", "nvme_rdma_post_", R"(nvme <who>: nvme_rdma_post_\w+ failed with error code <errno>)", PostFailed},
    {"nvme_rdma", "Failed to map data", R"(nvme <who>: Failed to map data \(<errno>\))", MappingFailed},
    // The PCIe driver adds ", aborting" or ", reset controller" to its timeouts.
    {"nvme_rdma", "QID ", R"(nvme <who>: I/O .*QID \d+ timeout\]?$)", Timeout},
    {"nvme_rdma", "starting error recovery", R"(nvme <who>: starting error recovery)", RecoveryStarted},
    {"nvme_rdma", "Reconnecting in", R"(nvme <who>: Reconnecting in \d+ seconds)", Reconnecting},
    {"nvme_rdma", "Failed reconnect attempt", R"(nvme <who>: Failed reconnect attempt)", ConnectFailed},
    {"nvme_rdma", "Successfully reconnected", R"(nvme <who>: Successfully reconnected)", Connected},
    {"nvme_rdma", "Removing controller", R"(nvme <who>: Removing controller)", GaveUp},

    {"ipoib", "(status=", R"((<who>: )?(failed <op> event|cm recv error) \(status=<wc>, wrid)"},
    {"ipoib", "on device", R"(<who>: Event <ev> on device \S+ port)"},
    {"ipoib", "CM error", R"(\bib[\w.]+: CM error <ibcm>\.)"},

    {"ksmbd", "smb_direct: ", R"(smb_direct: <op> (error|completed)\. status='<wc>)"},
    {"ksmbd", "smb_direct: ", R"(smb_direct: read/write error\. opcode = \d+, status = <wc>)"},
    {"ksmbd", "smb_direct: ", R"(smb_direct: Received QP event\..*event=<ev>)"},
    {"ksmbd", "smb_direct: ", R"(smb_direct: .*cm_id=\w+,? event=<cm>)"},
    {"smbdirect", "wc->status=", R"(wc->status=<wc>)"},
    {"smbdirect", "invalidate failed status", R"(invalidate failed status=<wc:x>)"},
    {"smbdirect", "CIFS", R"(CIFS:? VFS: (register_mr_done|local_inv_done|smbd_\w+):\d+ status=<wc>)"},
    {"smbdirect", "CIFS", R"(CIFS:? VFS: \w+:\d+ event=<cm> status=<st>)"},
    {"smbdirect", "connecting failed event", R"(connecting failed event=<cm>)"},
    {"smbdirect", "CIFS", R"(CIFS:? VFS: \w+:\d+ <ev> on device \S+ info)"},
    {"smbdirect", "RDMA transport re-established", R"(RDMA transport re-established)", Connected},

    {"o2iblnd", "Tx -> ", R"(Tx -> <who> cookie .*: failed <wc>)"},
    {"o2iblnd", "Rx from", R"(Rx from <who> failed: <wc>)"},
    {"o2iblnd", "RDMA (tx:", R"(RDMA \(tx: \w+\) failed: <wc>)"},
    {"o2iblnd", "FastReg failed", R"(FastReg failed: <wc>)"},
    {"o2iblnd", "event type", R"(<who>: (Async QP|async CQ) event type <ev>)"},
    {"o2iblnd", "o2ib", R"(<who>: (ADDR ERROR<cm=1>|ROUTE ERROR<cm=3>|CONNECT ERROR<cm=6>|UNREACHABLE<cm=7>) <st>)"},
    {"o2iblnd", "o2ib", R"(<who>: REJECTED <rej>)"},
    {"o2iblnd", "o2ib", R"(<who> rejected: (reason <rej>, size|no listener<rej=8> at))"},
    {"o2iblnd", "o2ib", R"(Unexpected event: <cm>, status: <st>)"},
    {"o2iblnd", "Timed out RDMA with", R"(Timed out RDMA with <who>)", Timeout},
};
// clang-format on

} // namespace

std::span<const LogPattern> logPatterns() {
    return patternTable;
}

} // namespace rdmascope
