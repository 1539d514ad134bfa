package io.fairlead.operator.pools;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.cluster.facts.Backends;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.NodeGrant;
import io.fairlead.cluster.facts.NodeHost;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.cluster.health.AddressHealth;
import io.fairlead.cluster.placement.NodeListing;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.request.Applicant;
import io.fairlead.operator.request.Refusal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the {@link NodeList} of one Service in one pool. */
final class NodeListPlanner {
    private static final int MOST_WARNINGS = 3;

    private final Inquiry inquiry;
    private final Applicant applicant;
    private final String pool;
    private final @Nullable NodeSource source;
    private final Map<String, Instant> had;
    private final Set<Ip> shown;

    /** With no source the pool has gone, and the Service keeps those of its nodes that go on working. */
    NodeListPlanner(Inquiry inquiry, String pool, @Nullable NodeSource source) {
        this.inquiry = inquiry;
        this.pool = pool;
        this.source = source;
        applicant = inquiry.applicant();
        NodeGrant stored = applicant.onNodes();
        // Having a port in one pool gives it no right to that port in another.
        had = stored == null || !stored.pool().equals(pool) ? Map.of() : stored.ports();
        shown = stored == null ? Set.of() : Set.copyOf(stored.shown());
    }

    NodeList plan() {
        PortObstacles obstacles = new PortObstacles(inquiry, pool, had, shown);
        List<NodeHost> selected = inquiry.ledger().hosts().stream()
                .filter(host -> source == null ? isShown(host) : source.selects(host))
                .toList();
        List<Refusal> missing = applicant.families().stream()
                .filter(family -> selected.stream().noneMatch(host -> host.has(family)))
                .map(family -> selected.isEmpty() ? noNode() : noFamily(family))
                .toList();
        boolean hopeless = missing.size() == applicant.families().size()
                || (!missing.isEmpty() && applicant.needsEveryFamily() && shown.isEmpty());
        Optional<Refusal> never = obstacles
                .everywhere()
                .or(() -> missing.stream().filter(_ -> hopeless).findFirst());
        if (never.isPresent()) {
            return refused(never.get());
        }
        Set<Refusal> warnings = new LinkedHashSet<>();
        Set<Ip> barred = new HashSet<>();
        for (NodeHost host : selected) {
            obstacles.on(host).ifPresent(obstacle -> {
                warnings.add(obstacle);
                barred.addAll(host.addresses());
            });
        }
        // Nodes behind one NAT may have the same ExternalIP, and then stand or fall together.
        Map<Boolean, List<NodeHost>> byWhetherKnown = selected.stream()
                .filter(host -> Collections.disjoint(host.addresses(), barred))
                .collect(Collectors.partitioningBy(this::isKnownToBeFree));
        List<NodeHost> free = byWhetherKnown.getOrDefault(true, List.of());
        List<NodeHost> awaited = byWhetherKnown.getOrDefault(false, List.of()).stream()
                .filter(host -> !host.speakerOverdue())
                .toList();
        if (free.isEmpty()) {
            return refused(
                    !awaited.isEmpty()
                            ? unsurveyed()
                            : warnings.stream().findFirst().orElseGet(this::noSpeaker));
        }
        return listed(
                free, awaited, missing, warnings.stream().limit(MOST_WARNINGS).toList());
    }

    private boolean isShown(NodeHost host) {
        return !Collections.disjoint(host.addresses(), shown);
    }

    /** What has not been heard since a restart takes nothing away, and gives nothing new. */
    private boolean isKnownToBeFree(NodeHost host) {
        return host.surveyed() || (isShown(host) && had.keySet().containsAll(applicant.ports()));
    }

    private NodeList listed(List<NodeHost> free, List<NodeHost> awaited, List<Refusal> missing, List<Refusal> leftOut) {
        Topology topology = inquiry.topology();
        Backends backends = topology.backends().getOrDefault(inquiry.member().key(), Backends.NONE);
        boolean avoidsExcluded =
                source != null && source.settings().nodeSelectors().isEmpty();
        boolean moreToCome = awaited.stream()
                .filter(host -> !NodeListing.isExcluded(host))
                .flatMap(host -> Stream.ofNullable(topology.nodes().get(host.name())))
                .anyMatch(NodeFacts::suitsANewAddress);
        Set<String> names = new TreeSet<>();
        Set<Ip> addresses = new LinkedHashSet<>();
        List<Finding> lacks = new ArrayList<>();
        for (Family family : applicant.families()) {
            NodeListing.Listed listed = new NodeListing(
                            topology, backends, applicant.localTo() != null, shown, avoidsExcluded, family)
                    .among(free, moreToCome);
            Stream.concat(
                            listed.nodes().stream().flatMap(host -> host.external().stream()),
                            listed.nodes().stream().flatMap(host -> host.addresses().stream()))
                    .filter(address -> address.family() == family)
                    .forEach(addresses::add);
            listed.nodes().forEach(host -> names.add(host.name()));
            Optional.ofNullable(listed.lack()).ifPresent(lacks::add);
        }
        List<NodeFacts> facts = names.stream()
                .flatMap(name -> Stream.ofNullable(topology.nodes().get(name)))
                .toList();
        Finding announced = lacks.stream()
                .findFirst()
                .or(() -> AddressHealth.announcedByOwners(facts, addresses, backends.changedMs()))
                .orElse(null);
        Refusal refusal = addresses.isEmpty()
                ? whyEmpty(lacks, moreToCome)
                : missing.stream()
                        .filter(_ -> applicant.needsEveryFamily())
                        .findFirst()
                        .orElse(null);
        Stream<Refusal> warnings = leftOut.stream()
                .map(why -> new Refusal(Reason.AssignedWithWarnings, "A node is left out: " + why.message()));
        return new NodeList(
                pool,
                applicant.ports().stream().distinct().toList(),
                true,
                List.copyOf(names),
                List.copyOf(addresses),
                refusal,
                Stream.concat(outsideThePools(), warnings).toList(),
                addresses.isEmpty() ? null : announced);
    }

    private Refusal whyEmpty(List<Finding> lacks, boolean moreToCome) {
        if (!lacks.isEmpty()) {
            return new Refusal(
                    Reason.valueOf(lacks.getFirst().reason()), lacks.getFirst().message());
        }
        return moreToCome ? unsurveyed() : noSpeaker();
    }

    private Stream<Refusal> outsideThePools() {
        return Stream.of(new Refusal(
                        Reason.AssignedOutsidePools,
                        "That pool no longer gives the nodes' addresses, so no node is added. Apply it again, or move the Service with the annotation %s."
                                .formatted(Names.POOL)))
                .filter(_ -> source == null);
    }

    /** kube-proxy serves every port of a Service on every address that it shows, so one bad port costs it all addresses. */
    private NodeList refused(Refusal why) {
        List<String> kept =
                applicant.ports().stream().distinct().filter(had::containsKey).toList();
        return new NodeList(pool, kept, false, List.of(), List.of(), why, List.of(), null);
    }

    private Refusal noNode() {
        if (source == null) {
            return new Refusal(
                    Reason.PoolNotFound,
                    "Pool %s no longer gives the nodes' addresses. Apply it again.".formatted(pool));
        }
        return inquiry.ledger().hosts().isEmpty()
                ? unsurveyed()
                : new Refusal(
                        Reason.NoEligibleNode,
                        "The nodeSelectors of pool %s match no node. Correct them, or label a node.".formatted(pool));
    }

    private Refusal noFamily(Family family) {
        return new Refusal(
                Reason.FamilyUnavailable,
                "No node of pool %s has an %s address in its Node's status. Give the kubelet one with --node-ip, or change the Service's ipFamilies."
                        .formatted(pool, family));
    }

    private static Refusal unsurveyed() {
        return new Refusal(
                Reason.AwaitingSpeaker,
                "The nodes' own ports are not known yet. If this lasts, check the pods of the fairlead-speaker DaemonSet, and that the operator may list and watch pods.");
    }

    private Refusal noSpeaker() {
        return new Refusal(
                Reason.NoEligibleNode,
                "No node of pool %s is fit and runs a speaker. \"fairlead status\" tells what ails each."
                        .formatted(pool));
    }
}
