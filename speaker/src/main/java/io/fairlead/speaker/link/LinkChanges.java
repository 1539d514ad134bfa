package io.fairlead.speaker.link;

import com.sun.jna.Native;
import com.sun.jna.NativeLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hears from the kernel when an interface, an address, a route, a rule or a filter changes, so that a quiet node is not scanned at all. */
public final class LinkChanges {
    private static final Logger LOG = LoggerFactory.getLogger(LinkChanges.class);
    private static final int SOCK_NONBLOCK = 0x800;
    /** The groups for links, for the addresses, routes and rules of both families, and for IPv4's settings. */
    private static final int GROUPS = 0x1 | 0x10 | 0x40 | 0x80 | 0x100 | 0x400 | 0x4_0000 | 0x80_0000;

    private static final int EAGAIN = 11;
    private static final int MOST_READS = 1_000;

    private final int socket;

    public LinkChanges() {
        byte[] address = Libc.struct(12)
                .putShort((short) Libc.AF_NETLINK)
                .putInt(8, GROUPS)
                .array();
        int opened = Libc.call("socket", Libc.AF_NETLINK, Libc.SOCK_RAW | SOCK_NONBLOCK, Libc.NETLINK_ROUTE);
        socket = opened >= 0 && Libc.call("bind", opened, address, address.length) == 0 ? opened : -1;
        if (socket < 0) {
            LOG.warn(
                    "Cannot listen to netlink (error {}), so the interfaces are read again and again",
                    Native.getLastError());
        }
    }

    /** Whether there has been one since the last call. What the messages say is never read. */
    public boolean any() {
        for (int reads = 0; reads < MOST_READS && socket >= 0; reads++) {
            if (Libc.call("recv", socket, new byte[1], new NativeLong(1), 0) < 0 && Native.getLastError() == EAGAIN) {
                return reads > 0;
            }
        }
        return true;
    }
}
