package io.fairlead.model.time;

/**
 * The long waits by which the roles tell a restart from a failure. They depend on each other, so they stand together, and
 * every role of a cluster must run them at the same speed. Failover's own timing is not among them.
 *
 * @param speedUp 1, except in the lab's tests, where processes start at once and nothing has to be pulled
 */
public record Timers(int speedUp) {
    public static final String PROPERTY = "fairlead.timers.speedUp";
    public static final Timers IN_USE = new Timers(Integer.getInteger(PROPERTY, 1));

    /** For a write to reach the operator, which takes no less time in the lab. */
    private static final long DELIVERY_MS = 2_000;

    /** Between two renewals of a speaker's or a balancer's Lease. */
    public long renewalMs() {
        return 10_000 / speedUp;
    }

    /** How long a speaker's Lease lasts. */
    public long speakerLeaseMs() {
        return 4 * renewalMs();
    }

    /** After this long, a renewal has been missed. */
    public long renewalMissedMs() {
        return renewalMs() + DELIVERY_MS;
    }

    /** After this long without a renewal, a role is taken not to hear the API server. */
    public long outOfTouchMs() {
        return renewalMissedMs() + 5_000 / speedUp;
    }

    /** Between a role's questions whether the API server is there. */
    public long contactIntervalMs() {
        return 8_000 / speedUp;
    }

    /** Between a speaker's questions to its node's service proxy. */
    public long proxyCheckIntervalMs() {
        return 2_000 / speedUp;
    }

    /** How long a service proxy may fail before its speaker says so. */
    public long proxySilenceMs() {
        return 12_000 / speedUp;
    }

    /** How long a stopped service proxy's rules are trusted: long enough to pull and start a new kube-proxy. */
    public long proxyReplacementMs() {
        return 60_000 / speedUp;
    }

    /** How long NetworkUnavailable may be a restart of the network plugin's agent, through which the node forwards. */
    public long networkRestartMs() {
        return 25_000 / speedUp;
    }

    /** How long a node that forwards again gets no address. Of nodes that failed together, the first back would get all. */
    public long settlingMs() {
        return 10_000 / speedUp;
    }

    /** Between a speaker's looks at the ports on which its node listens. */
    public long portScanIntervalMs() {
        return 2_000 / speedUp;
    }

    /** How long a port stays the node's after its program has closed it, as in a restart. */
    public long listenerRestartMs() {
        return 20_000 / speedUp;
    }

    /** How long a balancer has to confirm that it serves a change. */
    public long balancerConfirmationMs() {
        return 10_000 / speedUp;
    }

    /** How long a stranger must be silent to lose its address. A device that sleeps or reconnects misses a round. */
    public long strangerAbsenceMs() {
        return 10_000 / speedUp;
    }

    /** Between two readings of a BGP password, which is not watched. */
    public long passwordRereadMs() {
        return 10_000 / speedUp;
    }

    /** The pause after a DHCPDECLINE that RFC 2131 asks for. */
    public long afterDhcpConflictMs() {
        return 10_000 / speedUp;
    }

    /** The head start that a standby gives a lease's keeper, to reclaim the lease or to report its loss. */
    public long keepersTurnMs() {
        return 8_000 / speedUp;
    }

    /** The longest pause between tries for a lease that was lost. Its Service is down meanwhile. */
    public long lostLeaseRetryMs() {
        return 8_000 / speedUp;
    }

    /** The wait for a DHCP server's answer, given the backoff that the protocol asks for. */
    public long dhcpRetryMs(long backoffMs) {
        return backoffMs / speedUp;
    }
}
