#pragma once

#include "model/events/field.h"
#include "tests/support/imported_trace.h"

#include <cstdio>
#include <fmt/format.h>

// Constructed hfi1 traces: whole scenarios from the generator, and single lines for what it does not model.
namespace rdmascope {

/// What tests/hfi1_scenarios/scenarios.py prints.
inline const std::string& scenario(const std::string& arguments) {
    static std::map<std::string, std::string> printed;
    std::string& text = printed[arguments];
    if (!text.empty())
        return text;
    const std::string command = fmt::format("python3 '{}' {}", dataPath("../hfi1_scenarios/scenarios.py"), arguments);
    const std::unique_ptr<FILE, int (*)(FILE*)> pipe(popen(command.c_str(), "r"), pclose);
    std::array<char, 65536> buffer{};
    while (const std::size_t size = pipe ? std::fread(buffer.data(), 1, buffer.size(), pipe.get()) : 0)
        text.append(buffer.data(), size);
    return text;
}

template <class Keeps> std::string keepLines(std::string_view text, Keeps keeps) {
    std::string kept;
    for (const std::string_view line : split(text, '\n'))
        if (keeps(line))
            kept.append(line).push_back('\n');
    return kept;
}

inline bool mentions(std::string_view line, std::string_view words) {
    return line.find(words) != std::string_view::npos;
}

inline std::string without(std::string_view text, std::string_view words) {
    return keepLines(text, [&](std::string_view line) { return !mentions(line, words); });
}

inline std::string replaced(std::string text, std::string_view words, std::string_view others) {
    for (std::size_t at = text.find(words); at != std::string::npos; at = text.find(words, at + others.size()))
        text.replace(at, words.size(), others);
    return text;
}

/// Writes a trace of QP 0x10 line by line, a microsecond apart.
struct Hfi1Lines {
    std::string text;
    int microseconds = 0;
    int cpu = 0;

    Hfi1Lines& raw(std::string_view event, std::string_view fields) {
        text += fmt::format("t-1 [{:03}] 1.{:06}: {}: {}\n", cpu, ++microseconds, event, fields);
        return *this;
    }
    Hfi1Lines& line(std::string_view event, std::string_view fields) {
        return raw(fmt::format("hfi1_{}", event), fmt::format("[0000:18:00.0] qpn 0x10 {}", fields));
    }
    Hfi1Lines& request(std::string_view event, int opcode, int psn, int lastPsn, int total, int cur = 0, int comp = 0,
                       int ack = 0, int state = 3) {
        return line(fmt::format("tid_req_{}", event),
                    fmt::format("newreq 0 opcode {:#x} psn {:#x} lpsn {:#x} cur_seg {} comp_seg {} ack_seg {} "
                                "alloc_seg 0 total_segs {} state {}",
                                opcode, psn, lastPsn, cur, comp, ack, total, state));
    }
    /// `ib` is a READ's first IB PSN and a WRITE's only one.
    Hfi1Lines& flow(std::string_view event, int slot, int ib, int kdeth, int packets = 32, int next = 0) {
        return line(fmt::format("tid_flow_{}", event),
                    fmt::format("flow {}: idx 3 resp_ib_psn {:#x} generation {:#x} fpsn {:#x}-{:x} r_next_psn {:#x} "
                                "ib_psn {:#x}-{:x} npagesets 2 length {} sent 0",
                                slot, ib, kdeth >> 11, kdeth, kdeth + packets - 1, kdeth + next, ib, ib + packets - 1,
                                packets * 8192));
    }
    Hfi1Lines& sender(std::string_view event, int driverFlags, int retries = 7) {
        return line(fmt::format("sender_{}", event),
                    fmt::format("state 0x3 s_psn 0x100 s_flags 0x0 ps_flags {:#x} s_retry {}", driverFlags, retries));
    }
    Hfi1Lines& receiver(std::string_view event, int nakState, int rnrState, int hardwareFlow, int generation) {
        return line(fmt::format("tid_write_rsp_{}", event),
                    fmt::format("alloc_w_segs 4 sync_pt yes ps_nak_psn {:#x} ps_nak_state {:#x} prnr_nak_state {:#x} "
                                "hw_flow_index {} generation {:#x} fpsn 0x0 resync nor_next_psn_kdeth 0x0",
                                generation << 11, nakState, rnrState, hardwareFlow, generation));
    }
    Hfi1Lines& post(int slot, int wrId, int flags, int opcode = 2, int length = 64) {
        return raw("rvt_post_one_wr",
                   fmt::format("[hfi1_0] wqe 00000000aa wr_id {:x} send_flags {:x} qpn 10 qpt 2 psn 1 lpsn 1 "
                               "ssn 1 length {} opcode {:#04x},X size 8 avail 7 head {} last 0",
                               wrId, flags, length, opcode, slot));
    }
    Hfi1Lines& retire(int slot, int wrId) {
        return line("qp_send_completion", fmt::format("qpt 2 wqe 00000000aa idx {} wr_id {:x} length 64", slot, wrId));
    }
    Hfi1Lines& complete(int wrId, int status = 0, int opcode = 0) {
        return raw("rvt_cq_enter",
                   fmt::format("[hfi1_0] idx 1 wr_id {:x} status {} opcode {},X length 64 qpn 10 flags 0 imm 0", wrId,
                               status, opcode));
    }
    Hfi1Lines& lose() {
        text += fmt::format("CPU:{} [LOST 9 EVENTS]\n", cpu);
        microseconds += 500;
        return *this;
    }
    std::string csv(std::string_view sql) const { return importText(text).csv(sql); }
};

} // namespace rdmascope
