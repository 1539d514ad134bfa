package io.fairlead.operator.pools;

import io.fairlead.api.Reason;
import io.fairlead.cluster.facts.NodeGrant;
import io.fairlead.cluster.facts.NodeHost;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Ports;
import io.fairlead.operator.claims.PortLedger;
import io.fairlead.operator.request.Refusal;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds what keeps one Service from having its ports on the nodes' own addresses. */
final class PortObstacles {
    private record Rival(String port, PortLedger.Holder holder) {}

    private final Inquiry inquiry;
    private final String pool;
    private final String service;
    private final List<String> ports;
    private final Map<String, Instant> had;
    private final Set<Ip> shown;
    private final List<Rival> rivals;

    /** {@code had} has the ports that the Service has been given, and {@code shown} the addresses in its status. */
    PortObstacles(Inquiry inquiry, String pool, Map<String, Instant> had, Set<Ip> shown) {
        this.inquiry = inquiry;
        this.pool = pool;
        this.had = had;
        this.shown = shown;
        service = inquiry.member().key();
        ports = inquiry.applicant().ports();
        rivals = ports.stream()
                .flatMap(port -> inquiry.ledger().ports().holdersOf(port).stream()
                        .filter(holder -> !holder.service().equals(service))
                        .map(holder -> new Rival(port, holder)))
                .toList();
    }

    /** Returns what holds for every node. */
    Optional<Refusal> everywhere() {
        return Stream.of(
                        ports.stream().flatMap(port -> forbidden(port).stream()),
                        NodeSource.ipvs(inquiry.ledger().hosts()).stream(),
                        rivals.stream().filter(this::isSeniorInThePool).map(PortObstacles::conflict),
                        ports.stream().filter(port -> !had.containsKey(port)).flatMap(this::asNodePort))
                .flatMap(refusals -> refusals)
                .findFirst();
    }

    private static Optional<Refusal> forbidden(String port) {
        if (port.startsWith("SCTP/")) {
            return Optional.of(new Refusal(
                    Reason.UnsupportedProtocol,
                    "Fairlead cannot tell whether a node listens on %s. Use a pool of ranges for SCTP."
                            .formatted(port)));
        }
        return Optional.ofNullable(Ports.VITAL.get(port))
                .map(owner -> new Refusal(
                        Reason.PortOfNode,
                        "%s is kept for %s on every node. Change the Service's port, or use a pool of ranges."
                                .formatted(port, owner)));
    }

    /** A NodePort that comes later takes nothing away, or any tenant could end a Service with one. */
    private Stream<Refusal> asNodePort(String port) {
        return inquiry.ledger().ports().withNodePort(port).stream()
                .filter(other -> !other.equals(service))
                .map(other -> new Refusal(
                        Reason.PortConflict,
                        "Service %s has %s as a NodePort. Change one of the two ports.".formatted(other, port)));
    }

    private boolean isSeniorInThePool(Rival rival) {
        return rival.holder.grant().pool().equals(pool) && isSenior(rival);
    }

    private boolean isSenior(Rival rival) {
        Instant own = had.get(rival.port);
        if (own == null) {
            return true;
        }
        int order = rival.holder
                .grant()
                .ports()
                .getOrDefault(rival.port, Instant.MAX)
                .compareTo(own);
        return order < 0 || (order == 0 && rival.holder.service().compareTo(service) < 0);
    }

    private static Refusal conflict(Rival rival) {
        return new Refusal(
                Reason.PortConflict,
                "Service %s already has %s on the nodes' addresses. Change the port, or put both behind an ingress controller."
                        .formatted(rival.holder.service(), rival.port));
    }

    /** Returns what holds for this node. */
    Optional<Refusal> on(NodeHost host) {
        for (String port : ports) {
            String owner = host.taken().get(port);
            if (owner != null) {
                return Optional.of(new Refusal(
                        Reason.PortOfNode,
                        "%s is taken on node %s by %s. Free it there, or change the Service's port."
                                .formatted(port, host.name(), owner)));
            }
        }
        return rivals.stream()
                .filter(rival -> outranksOn(host, rival))
                .map(PortObstacles::conflict)
                .findFirst()
                .or(() -> namedByAnother(host));
    }

    /** Where two pools have a node in common, it stays with the Service that shows it. */
    private boolean outranksOn(NodeHost host, Rival rival) {
        NodeGrant theirs = rival.holder.grant();
        boolean shownByRival = !Collections.disjoint(theirs.shown(), host.addresses());
        boolean shownHere = serves(host, rival.port);
        boolean wanted = shownByRival
                || inquiry.pools()
                        .nodeSourceOf(theirs.pool())
                        .filter(source -> source.selects(host))
                        .isPresent();
        return wanted && (shownByRival == shownHere ? isSenior(rival) : shownByRival);
    }

    private boolean serves(NodeHost host, String port) {
        return had.containsKey(port) && !Collections.disjoint(host.addresses(), shown);
    }

    /** One that comes later is the intruder, and the condition Announced names it. */
    private Optional<Refusal> namedByAnother(NodeHost host) {
        return host.addresses().stream()
                .flatMap(address -> inquiry.ledger().usesOf(address).stream())
                .filter(use -> !use.service().equals(service))
                .flatMap(use -> use.ports().stream()
                        .filter(port -> ports.contains(port) && !serves(host, port))
                        .map(port -> new Refusal(
                                Reason.PortConflict,
                                "%s, with the same port %s. Change one of the two.".formatted(use.describe(), port))))
                .findFirst();
    }
}
