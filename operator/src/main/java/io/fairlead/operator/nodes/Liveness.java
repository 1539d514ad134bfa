package io.fairlead.operator.nodes;

import static java.util.stream.Collectors.toSet;

import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.api.v1beta1.SpeakerStatus;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.health.SpeakerHealth;
import io.fairlead.model.time.Timers;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Judges speakers by their Leases, their reports and their partners. All times are by the {@link ListeningClock}, since nodes without
 * a hardware clock disagree about the time.
 */
public final class Liveness {
    /** How long a speaker that owes a report may say nothing at all. */
    static final long REPORT_TIMEOUT_MS = 3_000;

    /** How long a speaker may take to be pulled and started, on a slow node. */
    public static final long START_MS = 120_000;

    private final Map<String, Long> renewedAtMs = new HashMap<>();
    private final Map<String, Long> owingSinceMs = new HashMap<>();
    /** The same, but no renewal sets it back. */
    private final Map<String, Long> unreportedSinceMs = new HashMap<>();

    private final Set<String> doubted = new HashSet<>();
    private final Set<String> overdue = new HashSet<>();
    private long lastRenewalMs;

    /**
     * A speaker that is back from silence stays doubtful for one more renewal. After an outage of the whole LAN, the
     * first to return would otherwise be given everyone's addresses. A Lease's own time stamp counts only at first
     * sight, as {@code looksOld}.
     */
    public synchronized void leaseRenewed(String node, boolean looksOld, long nowMs) {
        boolean wasSilent = renewedAtMs.containsKey(node) ? !hasLease(node, nowMs) : looksOld;
        renewedAtMs.put(node, nowMs);
        lastRenewalMs = nowMs;
        overdue.remove(node);
        owingSinceMs.remove(node);
        if (wasSilent) {
            doubted.add(node);
        } else {
            doubted.remove(node);
        }
    }

    public synchronized void leaseDeleted(String node) {
        renewedAtMs.remove(node);
        overdue.remove(node);
        doubted.remove(node);
    }

    public synchronized void reported(String node) {
        unreportedSinceMs.remove(node);
        doubted.remove(node);
        overdue.remove(node);
        owingSinceMs.remove(node);
    }

    /** Until it next renews its Lease or reports. */
    public synchronized void doubt(String node) {
        doubted.add(node);
    }

    /** Takes the nodes that have an address to report on, and finds those that stay quiet overdue. */
    public synchronized void tick(Set<String> owing, long nowMs) {
        owingSinceMs.keySet().retainAll(owing);
        unreportedSinceMs.keySet().retainAll(owing);
        for (String node : owing) {
            unreportedSinceMs.putIfAbsent(node, nowMs);
            if (nowMs - owingSinceMs.computeIfAbsent(node, absent -> nowMs) >= REPORT_TIMEOUT_MS) {
                overdue.add(node);
            }
        }
    }

    /** The nodes that have owed a report for longer than a restart takes, whatever their Leases say. */
    public synchronized Set<String> stuck(long nowMs) {
        return unreportedSinceMs.entrySet().stream()
                .filter(since -> nowMs - since.getValue() >= START_MS)
                .map(Map.Entry::getKey)
                .collect(toSet());
    }

    /**
     * The time of the node's last renewal, if it has since missed one. Speakers that are cut off together fall out of
     * touch together, or the one that happened to renew last would pass for a haven.
     */
    public synchronized Optional<Long> outOfTouchSince(String node, long nowMs) {
        boolean allAre = nowMs - lastRenewalMs >= Timers.IN_USE.outOfTouchMs();
        return Optional.ofNullable(renewedAtMs.get(node))
                .filter(renewed -> nowMs - renewed >= Timers.IN_USE.outOfTouchMs())
                .filter(renewed -> allAre || lastRenewalMs - renewed >= Timers.IN_USE.renewalMissedMs());
    }

    public synchronized boolean hasLease(String node, long nowMs) {
        Long renewed = renewedAtMs.get(node);
        return renewed != null && nowMs - renewed < Speaker.LEASE_DURATION.toMillis();
    }

    /** Weighs the Lease against {@code seenAs}, which is what speakers with a Lease say of the node. */
    public synchronized NodeFacts.Health health(String node, Set<SpeakerStatus.PeerState> seenAs, long nowMs) {
        boolean hasLease = hasLease(node, nowMs);
        if (hasLease && overdue.contains(node)) {
            return NodeFacts.Health.OVERDUE;
        }
        return hasLease && doubted.contains(node) ? NodeFacts.Health.DOUBTFUL : SpeakerHealth.of(hasLease, seenAs);
    }
}
