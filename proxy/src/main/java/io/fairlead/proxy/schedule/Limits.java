package io.fairlead.proxy.schedule;

/**
 * The bounds on everything that the network can make grow.
 *
 * @param sharedConnections client connections, HTTP/2 streams and UDP flows that any Service may take
 * @param reservedConnections further ones, kept in equal shares for Services that have few
 * @param bufferBytes what may be held for slow readers and unfinished requests, in all
 * @param queueLength how many may wait for a pod, per Service
 */
public record Limits(
        int sharedConnections, int reservedConnections, long bufferBytes, int queueLength, Timeouts timeouts) {
    public static final Limits DEFAULT = new Limits(12_000, 4_000, 48L << 20, 1_000, Timeouts.DEFAULT);

    public static final int REQUEST_LINE_BYTES = 8 << 10;
    public static final int HEADER_BYTES = 32 << 10;
    public static final int HEADER_COUNT = 200;
    public static final int STREAMS_PER_CONNECTION = 100;
    public static final int PODS_TRIED = 5;
    public static final int AFFINITY_CLIENTS = 10_000;
}
