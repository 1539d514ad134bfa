package io.fairlead.e2e.chaos;

import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.e2e.lab.Caller;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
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
import java.util.stream.Stream;

/** Keeps connections in use and watches their addresses, and notes each one that breaks or moves. */
final class Witness implements AutoCloseable {
    private record Line(Ip address, boolean balanced, Supplier<Caller> dial) {}

    /** Every move raises a term, and a claim that is made anew has another UID, so even a move and back shows. */
    private record Standing(String claim, String holder, int term, int reportedTerm) {}

    final List<String> broken = new ArrayList<>();
    final List<String> moves = new ArrayList<>();

    private final Lab lab;
    private final Cluster cluster;
    private final RollingBalancers balancers;
    private final Consumer<String> log;
    private final Sniffer sniffer;
    private final Map<Mac, String> nodes;
    private final Map<Line, Caller> callers = new LinkedHashMap<>();
    private final Map<String, List<Ip>> addresses = new LinkedHashMap<>();
    private final Map<Ip, Standing> standings = new LinkedHashMap<>();
    private long heardUntil;

    Witness(Lab lab, RollingBalancers balancers, Consumer<String> log) {
        this.lab = lab;
        this.balancers = balancers;
        this.log = log;
        cluster = new Cluster(lab);
        sniffer = new Sniffer(lab.client);
        nodes = lab.nodes.stream().collect(Collectors.toMap(Host::mac, Host::name));
    }

    /** From now on, the Service's addresses must stay where they are. */
    void watch(String service) {
        addresses.put(service, cluster.addresses(service));
        for (Ip address : cluster.addresses(service)) {
            cluster.awaitGuarded(address, lab.nodes.size() - 1);
            standings.put(address, standing(address));
        }
        heardUntil = System.nanoTime();
    }

    /** From now on, each of its addresses has one open connection and a stream of new ones. */
    void call(String service, Host client, boolean balanced) {
        for (Ip address : cluster.addresses(service)) {
            Cluster.eventually()
                    .alias("a page from " + address)
                    .until(() -> !cluster.fetch(client, address, 80, "/").isEmpty());
            Stream.of(
                            new Line(address, balanced, () -> Caller.onOneConnection(client, address, 80)),
                            new Line(address, balanced, () -> Caller.onNewConnections(client, address, 80)))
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
        callers.replaceAll((line, caller) -> caller.awaitAnswer()
                .map(failure -> redial(line, caller, failure))
                .orElse(caller));
        checkTheWire();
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

    private Caller redial(Line line, Caller caller, Caller.Failure failure) {
        if (line.balanced && balancers.outlastedDrain(cluster.holder(line.address), failure)) {
            log.accept("  " + caller + " outlasted the drain of its balancer");
        } else {
            noteBroken(caller + " broke: " + failure.cause());
        }
        return line.dial.get();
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
        standings.keySet().forEach(address -> cluster.awaitGuarded(address, lab.nodes.size() - 1));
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
    }
}
