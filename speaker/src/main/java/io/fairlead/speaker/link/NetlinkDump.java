package io.fairlead.speaker.link;

import com.sun.jna.NativeLong;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Lists the kernel's routes or policy rules, which takes no privilege. */
final class NetlinkDump {
    static final int RULES = 34;
    static final int ROUTES = 26;

    private static final int HEADER_BYTES = 16;
    /** Of both rtmsg and fib_rule_hdr. */
    private static final int FIXED_BYTES = 12;

    private static final int NLM_F_REQUEST_AND_DUMP = 0x301;
    private static final int NLMSG_ERROR = 2;
    private static final int NLMSG_DONE = 3;
    /** The kernel puts no more than this into one datagram of a dump. */
    private static final int BUFFER_BYTES = 1 << 15;

    private NetlinkDump() {}

    /** Gives each entry's fixed part and attributes, which last only for the call. A kernel without the kind has no entry. */
    static void each(int kind, BiConsumer<ByteBuffer, Map<Integer, ByteBuffer>> onEntry) throws IOException {
        byte[] request = Libc.struct(HEADER_BYTES + FIXED_BYTES)
                .putInt(HEADER_BYTES + FIXED_BYTES)
                .putShort((short) kind)
                .putShort((short) NLM_F_REQUEST_AND_DUMP)
                .array();
        byte[] buffer = new byte[BUFFER_BYTES];
        ByteBuffer in = ByteBuffer.wrap(buffer).order(ByteOrder.nativeOrder());
        int socket = Libc.checked("socket", Libc.AF_NETLINK, Libc.SOCK_RAW, Libc.NETLINK_ROUTE);
        try {
            Libc.checked("send", socket, request, new NativeLong(request.length), 0);
            while (true) {
                int received = Libc.checked("recv", socket, buffer, new NativeLong(BUFFER_BYTES), 0);
                for (int at = 0; at < received; at += aligned(in.getInt(at))) {
                    int type = in.getShort(at + 4);
                    if (type == NLMSG_DONE || type == NLMSG_ERROR) {
                        return;
                    }
                    ByteBuffer entry = part(in, at + HEADER_BYTES, at + in.getInt(at));
                    onEntry.accept(entry, attributes(entry, FIXED_BYTES));
                }
            }
        } finally {
            Libc.call("close", socket);
        }
    }

    /** Returns them by type. */
    static Map<Integer, ByteBuffer> attributes(ByteBuffer entry, int from) {
        Map<Integer, ByteBuffer> byType = new HashMap<>();
        items(entry, from).forEach(item -> byType.put((int) item.getShort(2), part(item, 4, item.limit())));
        return byType;
    }

    /** Splits a run of items that each begin with their own length, as attributes and next hops do. */
    static List<ByteBuffer> items(ByteBuffer run, int from) {
        List<ByteBuffer> items = new ArrayList<>();
        for (int at = from; at < run.limit(); at += aligned(run.getChar(at))) {
            items.add(part(run, at, at + run.getChar(at)));
        }
        return items;
    }

    private static ByteBuffer part(ByteBuffer whole, int from, int to) {
        return whole.slice(from, to - from).order(whole.order());
    }

    private static int aligned(int length) {
        return (length + 3) & ~3;
    }
}
