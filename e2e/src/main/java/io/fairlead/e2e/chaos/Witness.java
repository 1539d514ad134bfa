package io.fairlead.e2e.chaos;

import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.e2e.lab.Caller;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Router;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Keeps connections in use and watches their addresses, and notes each one that breaks or moves. */
final class Witness implements AutoCloseable {
    /** The number tells the connections to one address apart. */
    private record Line(Ip address, int number, boolean balanced, Supplier<Caller> dial) {}

    /** Every move raises a term, and a claim that is made anew has another UID, so even a move and back shows. */
    private record Standing(String claim, String holder, int term, int reportedTerm) {}

    final List<String> broken = new ArrayList<>();
    final List<String> moves = new ArrayList<>();

    private final Lab lab;
    private final Cluster cluster;
    private final RollingBalancers balancers;
    private final Consumer<String> log;
    private final Sniffer sniffer;
    private final RouteWatch routes;
    private final Map<Mac, String> nodes;
    private final Map<Line, Caller> callers = new LinkedHashMap<>();
    private final Map<String, List<Ip>> addresses = new LinkedHashMap<>();
    private final Map<Ip, Standing> standings = new LinkedHashMap<>();
    private long heardUntil;

    Witness(Lab lab, Router router, RollingBalancers balancers, Consumer<String> log) {
        this.lab = lab;
        this.balancers = balancers;
        this.log = log;
        cluster = new Cluster(lab);
        sniffer = new Sniffer(lab.client);
        routes = new RouteWatch(router);
        nodes = lab.nodes.stream().collect(Collectors.toMap(Host::mac, Host::name));
    }

    /** From now on, the Service's addresses must stay where they are. */
    void watch(String service) {
        addresses.put(service, cluster.addresses(service));
        for (Ip address : cluster.addresses(service)) {
            awaitGuarded(address);
            standings.put(address, standing(address));
        }
        heardUntil = System.nanoTime();
    }

    /** The same, and the router must go on sending them to the same nodes. */
    void watchRouted(String service) {
        watch(service);
        cluster.addresses(service).forEach(routes::watch);
    }

    /** An ECMP address has no holder to guard. */
    private void awaitGuarded(Ip address) {
        if (cluster.placement(address).holder() != null) {
            cluster.awaitGuarded(address, lab.nodes.size() - 1);
        }
    }

    /** From now on, each of its addresses has this many open connections, and a stream of new ones. */
    void call(String service, Host client, int open, boolean balanced) {
        for (Ip address : cluster.addresses(service)) {
            Cluster.eventually()
                    .alias("a page from " + address)
                    .until(() -> !cluster.fetch(client, address, 80, "/").isEmpty());
            Stream.concat(
                            IntStream.rangeClosed(1, open)
                                    .mapToObj(number -> new Line(
                                            address,
                                            number,
                                            balanced,
                                            () -> Caller.onOneConnection(client, address, 80))),
                            Stream.of(
                                    new Line(address, 0, balanced, () -> Caller.onNewConnections(client, address, 80))))
                    .forEach(line -> callers.put(line, line.dial.get()));
        }
    }

    private Standing standing(Ip address) {
        AddressClaim claim = cluster.claim(address);
        Placement placement = claim.getSpec().placement();
        return new Standing(
                claim.getMetadata().getUid(),
                String.valueOf(placement.holder()),
                placement.term(),
                Optional.ofNullable(claim.getStatus()).map(ClaimStatus::term).orElse(0));
    }

    /** Returns once every connection has been answered again, or has been noted as broken and opened anew. */
    void check() {
        List.copyOf(callers.entrySet()).stream()
                .gather(Gatherers.mapConcurrent(
                        callers.size(), call -> Map.entry(call, call.getValue().awaitAnswer())))
                .forEach(answered -> answered.getValue().ifPresent(failure -> redial(answered.getKey(), failure)));
        checkTheWire();
        routes.changes().forEach(this::noteMove);
        standings.replaceAll((address, before) -> {
            Standing now = standing(address);
            if (!now.equals(before)) {
                noteMove("the claim of %s went from %s in term %d to %s in term %d%s"
                        .formatted(
                                address,
                                before.holder,
                                before.term,
                                now.holder,
                                Math.max(now.term, now.reportedTerm),
                                now.claim.equals(before.claim) ? "" : ", and was made anew"));
            }
            return now;
        });
        addresses.replaceAll((service, before) -> {
            List<Ip> now = cluster.addresses(service);
            if (!now.equals(before)) {
                noteMove("the Service %s went from %s to %s".formatted(service, before, now));
            }
            return now;
        });
    }

    private void redial(Map.Entry<Line, Caller> call, Caller.Failure failure) {
        Line line = call.getKey();
        Caller caller = call.getValue();
        if (line.balanced && balancers.outlastedDrain(cluster.holder(line.address), failure)) {
            log.accept("  " + caller + " outlasted the drain of its balancer");
        } else {
            noteBroken(caller + " broke: " + failure.cause());
        }
        callers.put(line, line.dial.get());
    }

    /** Asks who has each address, and goes through all that the client has heard since the last time. */
    private void checkTheWire() {
        standings.keySet().forEach(address -> sniffer.send(sniffer.question(address)));
        Io.pause(Duration.ofMillis(250));
        long from = heardUntil;
        long until = System.nanoTime();
        standings.forEach((address, before) -> sniffer.claims(address).stream()
                .filter(heard -> heard.atNanos() > from && heard.atNanos() <= until)
                .map(heard -> heard.frame().from())
                .map(mac -> nodes.getOrDefault(mac, mac.toString()))
                .filter(node -> !node.equals(before.holder))
                .distinct()
                .forEach(node -> noteMove(
                        "the client heard %s claim %s, which was on %s".formatted(node, address, before.holder))));
        heardUntil = until;
    }

    /** So that the next event does not meet a cluster that is still getting over the last. */
    void awaitCalm() {
        cluster.awaitSpeakersInTouch();
        cluster.awaitProxiesHealthy();
        standings.keySet().forEach(this::awaitGuarded);
    }

    void noteBroken(String what) {
        broken.add(what);
        log.accept("BROKEN: " + what);
    }

    private void noteMove(String what) {
        moves.add(what);
        log.accept("MOVED: " + what);
    }

    @Override
    public void close() {
        callers.values().forEach(Caller::close);
        sniffer.close();
        routes.close();
    }
}
