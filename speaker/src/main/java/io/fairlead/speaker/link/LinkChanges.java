package io.fairlead.speaker.link;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.NativeLong;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hears from the kernel when an interface, an address or a route changes, so that a quiet node is not scanned at all. */
public final class LinkChanges {
    private static final Logger LOG = LoggerFactory.getLogger(LinkChanges.class);
    private static final int AF_NETLINK = 16;
    private static final int SOCK_RAW_NONBLOCK = 3 | 0x800;
    private static final int NETLINK_ROUTE = 0;
    /** RTMGRP_LINK, and RTMGRP_IFADDR and RTMGRP_ROUTE of both families. */
    private static final int GROUPS = 0x1 | 0x10 | 0x40 | 0x100 | 0x400;

    private static final int EAGAIN = 11;
    private static final int MOST_READS = 1_000;

    private final NativeLibrary libc = NativeLibrary.getProcess();
    private final int socket;

    public LinkChanges() {
        byte[] address = ByteBuffer.allocate(12)
                .order(ByteOrder.nativeOrder())
                .putShort((short) AF_NETLINK)
                .putInt(8, GROUPS)
                .array();
        int opened = call("socket", AF_NETLINK, SOCK_RAW_NONBLOCK, NETLINK_ROUTE);
        socket = opened >= 0 && call("bind", opened, address, address.length) == 0 ? opened : -1;
        if (socket < 0) {
            LOG.warn(
                    "Cannot listen to netlink (error {}), so the interfaces are read again and again",
                    Native.getLastError());
        }
    }

    private int call(String function, Object... arguments) {
        return libc.getFunction(function).invokeInt(arguments);
    }

    /** Whether there has been one since the last call. What the messages say is never read. */
    public boolean any() {
        for (int reads = 0; reads < MOST_READS && socket >= 0; reads++) {
            if (call("recv", socket, new byte[1], new NativeLong(1), 0) < 0 && Native.getLastError() == EAGAIN) {
                return reads > 0;
            }
        }
        return true;
    }
}
