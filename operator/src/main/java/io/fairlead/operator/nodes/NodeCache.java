package io.fairlead.operator.nodes;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.NodeInterface;
import io.fairlead.api.v1beta1.NodeReport;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.api.v1beta1.SpeakerStatus;
import io.fairlead.cluster.facts.Fitness;
import io.fairlead.cluster.facts.KubernetesNode;
import io.fairlead.cluster.facts.NodeBgp;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.health.SpeakerHealth;
import io.fairlead.kube.readers.Nodes;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.NonHost;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.operator.claims.Ledger;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Merges Nodes, Speakers and their Leases into the facts that placement reads. */
public final class NodeCache {
    private static final Logger LOG = LoggerFactory.getLogger(NodeCache.class);

    /** How long Kubernetes waits for a kubelet before it calls the node not ready. */
    private static final long NODE_GRACE_MS = 50_000;

    private record Member(
            Map<String, String> labels, boolean cordoned, List<Ip> addresses, FitnessJudge.Conditions conditions) {}

    private record Voice(
            List<Link> links, List<SpeakerStatus.Peer> partners, SpeakerSpec orders, List<BgpSession> sessions) {}

    public record Snapshot(
            NavigableMap<String, NodeFacts> nodes,
            boolean speakersStarting,
            Set<String> stuckSpeakers,
            boolean anyFrozenRules) {}

    public final Liveness liveness = new Liveness();

    private final Map<String, Member> members = new HashMap<>();
    private final Map<String, Voice> voices = new HashMap<>();
    private final NodeReports reports = new NodeReports();
    private final Map<String, FitnessJudge> judges = new HashMap<>();
    private final Map<String, SessionAges> sessionAges = new HashMap<>();
    private final Ledger ledger;
    private final LongSupplier listenedMs;
    private final long startedNanos = System.nanoTime();
    private Map<Ip, String> addresses = Map.of();
    private volatile Snapshot snapshot = new Snapshot(Collections.emptyNavigableMap(), false, Set.of(), false);

    public NodeCache(Ledger ledger, LongSupplier listenedMs) {
        this.listenedMs = listenedMs;
        this.ledger = ledger;
    }

    private long nowMs() {
        return listenedMs.getAsLong();
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    public synchronized void nodeChanged(Node node) {
        KubernetesNode read = Nodes.facts(node);
        Member before = members.get(read.name());
        Long notReadySinceMs = null;
        if (read.readiness() != KubernetesNode.Readiness.READY) {
            // A kubelet that says so itself is in touch, and may only be waiting for a restart of the container
            // runtime.
            long staleFromMs = read.readiness() == KubernetesNode.Readiness.NOT_READY
                    ? nowMs() + FitnessJudge.NETWORK_RESTART_MS
                    : nowMs() - NODE_GRACE_MS;
            notReadySinceMs =
                    requireNonNullElse(before == null ? null : before.conditions.notReadySinceMs(), staleFromMs);
        }
        var conditions = new FitnessJudge.Conditions(read.networkUnavailable(), read.shuttingDown(), notReadySinceMs);
        members.put(read.name(), new Member(read.labels(), read.cordoned(), read.addresses(), conditions));
    }

    public synchronized void nodeDeleted(Node node) {
        members.remove(node.getMetadata().getName());
        judges.remove(node.getMetadata().getName());
        sessionAges.remove(node.getMetadata().getName());
    }

    public synchronized void speakerChanged(Speaker speaker) {
        SpeakerStatus status = speaker.getStatus();
        String node = speaker.getMetadata().getName();
        reports.speakerChanged(node, status.report(), liveness.outOfTouchSince(node, nowMs()).isPresent());
        voices.put(
                speaker.getMetadata().getName(),
                new Voice(
                        NodeInterface.links(status.interfaces()), status.peers(), speaker.orders(), status.sessions()));
    }

    public synchronized void speakerDeleted(Speaker speaker) {
        reports.speakerDeleted(speaker.getMetadata().getName());
        voices.remove(speaker.getMetadata().getName());
    }

    /** Returns false for a routine renewal, which is no reason to look at all the nodes again. */
    public synchronized boolean leaseChanged(Lease lease) {
        boolean reportChanged = reports.leaseChanged(nodeOf(lease), lease.getMetadata().getAnnotations());
        Instant runsOut = lease.getSpec().getRenewTime().toInstant().plus(Speaker.LEASE_DURATION);
        liveness.leaseRenewed(nodeOf(lease), runsOut.isBefore(Instant.now()), nowMs());
        NodeFacts known = snapshot.nodes.get(nodeOf(lease));
        return reportChanged
                || known == null
                || known.health() != NodeFacts.Health.RESPONSIVE
                || known.fitness().outOfTouchSinceMs() != null;
    }

    public synchronized void leaseDeleted(Lease lease) {
        reports.leaseDeleted(nodeOf(lease));
        liveness.leaseDeleted(nodeOf(lease));
    }

    private static String nodeOf(Lease lease) {
        return lease.getMetadata().getName().substring(Speaker.LEASE_PREFIX.length());
    }

    /** Speakers that have outlived their nodes. */
    public synchronized List<String> leftovers() {
        return voices.keySet().stream()
                .filter(node -> !members.containsKey(node) && !liveness.hasLease(node, nowMs()))
                .toList();
    }

    /** Returns whether placement has anything new to consider. */
    public synchronized boolean refresh() {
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
        boolean anyProxyAnswers = reports.all().entrySet().stream()
                .anyMatch(report -> report.getValue().serviceProxy() == NodeReport.ServiceProxy.Healthy
                        && liveness.hasLease(report.getKey(), now));
        NavigableMap<String, NodeFacts> fresh = new TreeMap<>();
        members.forEach((node, member) -> {
            member.addresses.forEach(address -> own.put(address, node));
            Voice voice = voices.get(node);
            if (voice != null) {
                NodeFacts.Health health = liveness.health(node, seenAs.getOrDefault(node, Set.of()), now);
                Fitness fitness = judges.computeIfAbsent(node, _ -> new FitnessJudge())
                        .judge(
                                reports.of(node),
                                anyProxyAnswers,
                                member.conditions,
                                liveness.outOfTouchSince(node, now).orElse(null),
                                now);
                NodeFacts facts = new NodeFacts(
                        node,
                        member.labels,
                        member.cordoned,
                        voice.links,
                        health,
                        fitness,
                        bgp(node, member, voice, seenAs.getOrDefault(node, Set.of()), now),
                        reports.of(node).deprecatedPrefixes());
                fresh.put(node, facts);
                logChanges(snapshot.nodes.getOrDefault(node, facts), facts);
            }
        });
        if (!own.equals(addresses)) {
            addresses = own;
            ledger.observeNodeAddresses(own);
        }
        boolean starting = Duration.ofNanos(System.nanoTime() - startedNanos).toMillis() < Liveness.START_MS
                && members.keySet().stream()
                        .anyMatch(node -> !voices.containsKey(node) || !liveness.hasLease(node, now));
        ledger.observeNonHosts(nonHosts(starting));
        Snapshot last = snapshot;
        snapshot = new Snapshot(
                Collections.unmodifiableNavigableMap(fresh),
                starting,
                liveness.stuck(now),
                fresh.values().stream().anyMatch(node -> node.fitness().hasFrozenRules()));
        return !snapshot.equals(last);
    }

    /** A node that has no speaker for good must not keep addresses in doubt, unless no node has one. */
    private Map<Ip, NonHost> nonHosts(boolean speakersStarting) {
        Set<Subnet> subnets = new HashSet<>();
        voices.values()
                .forEach(voice ->
                        voice.links.forEach(link -> link.subnets().forEach(subnet -> subnets.add(subnet.network()))));
        List<Ip> unplaced = members.entrySet().stream()
                .filter(member -> !voices.containsKey(member.getKey()) && (speakersStarting || voices.isEmpty()))
                .flatMap(member -> member.getValue().addresses.stream())
                .filter(address -> subnets.stream().noneMatch(subnet -> subnet.contains(address)))
                .toList();
        List<Ip> gateways = reports.all().values().stream()
                .flatMap(report -> report.gateways().stream())
                .distinct()
                .flatMap(gateway -> Ip.tryParse(gateway).stream())
                .toList();
        return NonHost.among(subnets, gateways, unplaced);
    }

    /** A speaker that has missed a renewal may be dead, and its sessions with it, unless its partners hear it. */
    private NodeBgp bgp(String node, Member member, Voice voice, Set<SpeakerStatus.PeerState> seenAs, long now) {
        boolean unheard = liveness.outOfTouchSince(node, now).isPresent() && !SpeakerHealth.isHeard(seenAs);
        SessionAges ages = sessionAges.computeIfAbsent(node, _ -> new SessionAges());
        ages.note(voice.orders, voice.sessions, now);
        return new NodeBgp(
                voice.orders,
                unheard ? List.of() : voice.sessions,
                NodeBgp.routerIdOf(node, member.addresses),
                ages.steady(now),
                ages.lost(now),
                reports.of(node).holdsRoutesBack());
    }

    private static void logChanges(NodeFacts before, NodeFacts after) {
        if (before.health() != after.health()) {
            LOG.info(
                    "node {}: speaker is now {}",
                    after.name(),
                    after.health().name().toLowerCase(Locale.ROOT).replace('_', ' '));
        }
        Fitness.Flaw flaw = after.fitness().flaw();
        if (flaw != before.fitness().flaw()) {
            LOG.info("{}", flaw == null ? "Node " + after.name() + " is fit again" : flaw.of(after.name()));
        }
    }
}
