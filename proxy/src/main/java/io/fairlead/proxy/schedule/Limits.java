package io.fairlead.proxy.schedule;

/**
 * The bounds on everything that the network can make grow.
 *
 * @param sharedConnections client connections, HTTP/2 streams and UDP flows that any Service may take
 * @param reservedConnections further ones, kept in equal shares for Services that have few
 * @param bufferBytes what may be held for slow readers and unfinished requests, in all, the kernel's buffers included
 * @param queueLength how many may wait for a pod, per Service
 */
public record Limits(
        int sharedConnections, int reservedConnections, long bufferBytes, int queueLength, Timeouts timeouts) {
    public static final Limits DEFAULT = new Limits(12_000, 4_000, 192L << 20, 1_000, Timeouts.DEFAULT);

    public static final int REQUEST_LINE_BYTES = 64 << 10;
    /** Room for a Kerberos ticket of a user in many groups. */
    public static final int HEADER_BYTES = 64 << 10;

    public static final int HEADER_COUNT = 200;
    public static final int STREAMS_PER_CONNECTION = 100;
    /** Left alone, Linux grows a socket's buffers to megabytes, and charges them to the container. It doubles these two. */
    public static final int CLIENT_RECEIVE_BYTES = 192 << 10;

    public static final int POD_RECEIVE_BYTES = 64 << 10;
    /** The kernel takes no more to send while it has this much that it could not. */
    public static final int UNSENT_BYTES = 16 << 10;
    /** What a pod may send on an HTTP/2 stream before the client has taken it, at first. */
    public static final int POD_STREAM_WINDOW_BYTES = 16 << 10;
    /** What that window may grow to. Pods are near, so it need not be large. */
    public static final int LARGEST_POD_WINDOW_BYTES = 256 << 10;
    /** What a client's window may grow to, in TCP and on an HTTP/2 stream. It is enough for 80 MB/s at 50 ms. */
    public static final int LARGEST_WINDOW_BYTES = 4 << 20;
    /** The UDP flows on one port that are kept although they look finished. */
    public static final int FINISHED_FLOWS = 2_000;

    public static final int PODS_TRIED = 5;
    public static final int AFFINITY_CLIENTS = 10_000;
}
