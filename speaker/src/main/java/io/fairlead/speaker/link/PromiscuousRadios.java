package io.fairlead.speaker.link;

import com.sun.jna.Native;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps wireless interfaces promiscuous. Otherwise a Raspberry Pi's firmware answers ARP and NDP itself, and passes on
 * none for an address that the node lacks. The radio itself is asked, since not every kind of link hands the mode down.
 * The kernel ends the mode with the socket, so a crash leaves nothing behind.
 */
public final class PromiscuousRadios implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PromiscuousRadios.class);
    private static final int SOL_PACKET = 263;
    private static final int PACKET_ADD_MEMBERSHIP = 1;
    private static final short PACKET_MR_PROMISC = 1;

    private final Map<Integer, Integer> socketsByRadio = new HashMap<>();

    /** Takes the index numbers of the radios that are in use. */
    public synchronized void follow(Set<Integer> radios) {
        socketsByRadio.forEach((radio, socket) -> {
            if (!radios.contains(radio)) {
                Libc.call("close", socket);
            }
        });
        socketsByRadio.keySet().retainAll(radios);
        radios.forEach(radio -> socketsByRadio.computeIfAbsent(radio, PromiscuousRadios::open));
    }

    /** Returns a socket of no protocol, which receives nothing, or null if the kernel refuses. */
    private static @Nullable Integer open(int radio) {
        String name = Libc.interfaceName(radio);
        byte[] request =
                Libc.struct(16).putInt(radio).putShort(PACKET_MR_PROMISC).array();
        int socket = Libc.call("socket", Libc.AF_PACKET, Libc.SOCK_RAW, 0);
        if (socket >= 0
                && Libc.call("setsockopt", socket, SOL_PACKET, PACKET_ADD_MEMBERSHIP, request, request.length) == 0) {
            LOG.info("{} is wireless, so it is kept promiscuous", name);
            return socket;
        }
        LOG.warn(
                "Cannot make {} promiscuous (error {}), so its firmware may hide ARP and NDP",
                name,
                Native.getLastError());
        Libc.call("close", socket);
        return null;
    }

    @Override
    public void close() {
        follow(Set.of());
    }
}
