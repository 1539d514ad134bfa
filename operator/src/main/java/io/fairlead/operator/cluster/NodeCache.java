package io.fairlead.operator.cluster;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fairlead.api.v1beta1.NodeInterface;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.api.v1beta1.SpeakerStatus;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Merges Nodes, Speakers and their Leases into the facts that placement reads. */
final class NodeCache {
    private static final Logger LOG = LoggerFactory.getLogger(NodeCache.class);

    private record Member(Map<String, String> labels, boolean cordoned, List<Ip> addresses) {}

    private record Voice(List<Link> links, List<SpeakerStatus.Peer> partners) {}

    record Snapshot(Map<String, NodeFacts> nodes, boolean speakersStarting, Set<String> stuckSpeakers) {}

    final Liveness liveness = new Liveness();

    private final Map<String, Member> members = new HashMap<>();
    private final Map<String, Voice> voices = new HashMap<>();
    private final Ledger ledger;
    private final long startedMs = nowMs();
    private Map<Ip, String> addresses = Map.of();
    private volatile Snapshot snapshot = new Snapshot(Map.of(), false, Set.of());

    NodeCache(Ledger ledger) {
        this.ledger = ledger;
    }

    private static long nowMs() {
        return System.nanoTime() / 1_000_000;
    }

    Snapshot snapshot() {
        return snapshot;
    }

    synchronized void nodeChanged(Node node) {
        List<Ip> own = node.getStatus() == null
                ? List.of()
                : node.getStatus().getAddresses().stream()
                        .flatMap(each -> Ip.tryParse(each.getAddress()).stream())
                        .toList();
        boolean cordoned = node.isMarkedForDeletion()
                || (node.getSpec() != null && Boolean.TRUE.equals(node.getSpec().getUnschedulable()));
        members.put(node.getMetadata().getName(), new Member(node.getMetadata().getLabels(), cordoned, own));
    }

    synchronized void nodeDeleted(Node node) {
        members.remove(node.getMetadata().getName());
    }

    synchronized void speakerChanged(Speaker speaker) {
        SpeakerStatus status = speaker.getStatus();
        voices.put(
                speaker.getMetadata().getName(), new Voice(NodeInterface.links(status.interfaces()), status.peers()));
    }

    synchronized void speakerDeleted(Speaker speaker) {
        voices.remove(speaker.getMetadata().getName());
    }

    void leaseChanged(Lease lease) {
        Instant runsOut = lease.getSpec().getRenewTime().toInstant().plus(Speaker.LEASE_DURATION);
        liveness.leaseRenewed(nodeOf(lease), runsOut.isBefore(Instant.now()), nowMs());
    }

    void leaseDeleted(Lease lease) {
        liveness.leaseDeleted(nodeOf(lease));
    }

    private static String nodeOf(Lease lease) {
        return lease.getMetadata().getName().substring(Speaker.LEASE_PREFIX.length());
    }

    /** Speakers that have outlived their nodes. */
    synchronized List<String> leftovers() {
        return voices.keySet().stream()
                .filter(node -> !members.containsKey(node) && !liveness.hasLease(node, nowMs()))
                .toList();
    }

    /** Returns whether placement has anything new to consider. */
    synchronized boolean refresh() {
        long now = nowMs();
        liveness.tick(ledger.nodesOwingReports(), now);
        Map<String, Set<SpeakerStatus.PeerState>> seenAs = new HashMap<>();
        Map<Ip, String> own = new HashMap<>();
        voices.forEach((node, voice) -> {
            voice.links.forEach(link -> link.subnets().forEach(subnet -> own.put(subnet.address(), node)));
            if (liveness.hasLease(node, now)) {
                voice.partners.forEach(partner -> seenAs.computeIfAbsent(partner.node(), name -> new HashSet<>())
                        .add(partner.state()));
            }
        });
        Map<String, NodeFacts> fresh = new HashMap<>();
        members.forEach((node, member) -> {
            member.addresses.forEach(address -> own.put(address, node));
            Voice voice = voices.get(node);
            if (voice != null) {
                NodeFacts.Health health = liveness.health(node, seenAs.getOrDefault(node, Set.of()), now);
                fresh.put(node, new NodeFacts(node, member.labels, member.cordoned, voice.links, health));
                NodeFacts before = snapshot.nodes.get(node);
                if (before != null && before.health() != health) {
                    LOG.info(
                            "node {}: speaker is now {}",
                            node,
                            health.name().toLowerCase(Locale.ROOT).replace('_', ' '));
                }
            }
        });
        if (!own.equals(addresses)) {
            addresses = own;
            ledger.observeNodeAddresses(own);
        }
        boolean starting = now - startedMs < Liveness.START_MS
                && members.keySet().stream()
                        .anyMatch(node -> !voices.containsKey(node) || !liveness.hasLease(node, now));
        Snapshot last = snapshot;
        snapshot = new Snapshot(Map.copyOf(fresh), starting, liveness.stuck(now));
        return !snapshot.equals(last);
    }
}
