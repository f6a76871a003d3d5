#include "tests/support/imported_trace.h"

#include <gmock/gmock.h>

namespace rdmascope {
namespace {

TEST(DebugRpcs, AreTheSameWithAndWithoutTaskIds) {
    const ImportedTrace& with = importData({"constructed/dprintk-task.txt"});
    const ImportedTrace& without = importData({"constructed/dprintk.txt"});
    EXPECT_EQ(with.csv("SELECT count(*), count(DISTINCT xid), count(task_id), count(end_ns) FROM rpcs"),
              "170,170,170,170\n");
    for (const char* sql : {"SELECT xid, start_ns, reply_ns, end_ns, status FROM rpcs",
                            "SELECT rpc, direction, bytes, rkey FROM mr_uses", "SELECT * FROM logged_rpcs"})
        EXPECT_EQ(with.csv(sql), without.csv(sql)) << sql;
}

TEST(DebugRpcs, TheGenericLinesCorrectTheXidAndNameTheTask) {
    const auto trace = importText(R"(
RPC:    41 reserved req ffff880400000000 xid 7d300473
RPC: xprt_rdma_allocate: size 684, request 0xffff880300000000
RPC:    42 xprt_rdma_allocate: size 684, request 0xffff880300010000
RPC:    42 rpcrdma_encode_read_list: pos 152 6144@0x3c5d1e70a2b41000:0x00000a02 (last)
RPC:    42 rpcrdma_marshal_req: read list/inline: hdrlen 52 rpclen 152
RPC: rpcrdma_create_chunks: write chunk elem 4096@0x1000:0x5a83 (last)
RPC: rpcrdma_marshal_req: write chunk: hdrlen 52 rpclen 96 padlen 0 headerp 0xffff880300000900 base 0x1 lkey 0x8000
RPC: rpcrdma_reply_handler: reply 0xffff880500000000 completes request 0xffff880300000000
                   RPC request 0xffff880400000000 xid 0x7304307d
RPC: rpcrdma_count_chunks: chunk 512@0x1000:0x5a83
RPC: rpcrdma_reply_handler: xprt_complete_rqst(0xffff880600000000, 0xffff880400000000, -5)
)");
    EXPECT_EQ(trace.csv("SELECT task_id, printf('%x', xid), status, outcome FROM rpcs"),
              "41,7d300473,-5,failed\n42,0,,not_recorded\n");
    EXPECT_EQ(trace.csv("SELECT rpc, direction, bytes FROM mr_uses"), "2,TO_DEVICE,6144\n1,FROM_DEVICE,4096\n");
    EXPECT_EQ(trace.csv("SELECT transfer, written_bytes FROM logged_rpcs"), "write chunk,512\nread list/inline,\n");
}

TEST(DebugRpcs, AMarshalLineWithNoKeyIsAGuessUnlessOneRequestWaits) {
    const auto trace = importText(R"(
[ 1.000001] RPC: xprt_rdma_allocate: size 684, request 0xffff880300000000
[ 1.000002] RPC: xprt_rdma_allocate: size 684, request 0xffff880300010000
[ 1.000003] RPC: rpcrdma_marshal_req: inline/inline: hdrlen 28 rpclen 40
[ 1.000004] RPC: rpcrdma_marshal_req: inline/reply chunk: hdrlen 48 rpclen 40
)");
    EXPECT_EQ(trace.csv("SELECT header_bytes, is_guess FROM logged_rpcs"), "28,1\n48,0\n");
}

} // namespace
} // namespace rdmascope
