package io.fairlead.speaker.dhcp;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.api.v1beta1.DhcpLeaseSpec.Answer;
import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.api.v1beta1.DhcpLeaseStatus.State;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import io.fairlead.model.addresses.Subnet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;

/** A node's leases on a simulated clock, with servers that behave as dnsmasq does and an operator that answers each offer. */
abstract class SimulatedLeases {
    static final Link LINK = new Link("eth0", new Mac(11), List.of(Subnet.parse("192.0.2.11/16")), true, List.of());
    static final Ip SERVER = Ip.parse("192.0.2.1");
    static final Ip RIVAL = Ip.parse("192.0.2.2");
    static final Ip ADDRESS = Ip.parse("192.0.2.100");

    record Sent(long atMs, Query query) {}

    private record Errand(long atMs, Runnable work) {}

    final List<Sent> sent = new ArrayList<>();
    final Map<Ip, Predicate<Query>> servers = new TreeMap<>(Map.of(SERVER, _ -> true));
    final Set<Ip> refusing = new HashSet<>();

    /** The clients that the servers have a lease for. */
    final Set<Mac> known = new HashSet<>();

    DhcpLeaseScheduler leases = new DhcpLeaseScheduler("n1", new Random(1));
    Answer answer = Answer.Take;
    String holder = "n1";
    boolean routed;
    Ip firstAddress = ADDRESS;
    long leaseSeconds = 1000;
    long offerDelayMs;

    /** The operator answers one offer at a time. */
    long verdictMs;

    Runnable afterEachStep = () -> {};
    long now = 1_000_000_000;

    private final PriorityQueue<Errand> errands = new PriorityQueue<>(Comparator.comparingLong(Errand::atMs));
    private final Set<String> beingJudged = new HashSet<>();
    private long operatorFreeMs;

    void want(int number) {
        leases.set(
                "s" + number,
                new DhcpLeaseSpec(
                        new DhcpLeaseSpec.Owner("default/s" + number, "home", null, null),
                        new Mac(1000 + number).toString(),
                        "s",
                        null,
                        null,
                        "n1",
                        List.of(),
                        null,
                        false),
                null,
                now);
    }

    void run(long ms) {
        for (long end = now + ms; now < end; now = Math.clamp(nextMs(), now + 1, end)) {
            leases.assign(duties(), List.of(LINK), now);
            for (DhcpLeaseScheduler.Outgoing each : leases.tick(now)) {
                sent.add(new Sent(now, each.query()));
                servers.forEach((server, hears) ->
                        Optional.of(each.query()).filter(hears).ifPresent(query -> reply(server, query)));
            }
            runErrands();
            leases.clients().forEach(this::noteOffer);
            runErrands();
            afterEachStep.run();
        }
    }

    private Function<Ip, DhcpDuty> duties() {
        Set<Ip> withheld = withheld();
        boolean holds = "n1".equals(holder);
        DhcpPart.Role role = holder == null ? null : holds ? DhcpPart.Role.KEEPER : DhcpPart.Role.STANDBY;
        return address -> new DhcpDuty(address, role, List.of(), holds && !withheld.contains(address), routed);
    }

    /** Returns the addresses whose leases have ended. */
    Set<Ip> withheld() {
        Map<Ip, Boolean> holds = leases.news(List.of(), now).holds();
        holds.values().removeIf(held -> held);
        return holds.keySet();
    }

    private long nextMs() {
        return Math.min(
                Math.min(leases.dueMs(now), now + 10_000),
                errands.isEmpty() ? DhcpLeaseClient.NEVER : errands.peek().atMs);
    }

    private void runErrands() {
        while (!errands.isEmpty() && errands.peek().atMs <= now) {
            errands.remove().work.run();
        }
    }

    private void noteOffer(String name, DhcpLeaseClient client) {
        String offer = client.status("n1").offer();
        if (offer != null
                && answer != null
                && !verdict(offer, answer).equals(client.spec().verdict())
                && beingJudged.add(name)) {
            operatorFreeMs = Math.max(operatorFreeMs, now) + verdictMs;
            errands.add(new Errand(operatorFreeMs, () -> {
                beingJudged.remove(name);
                judge(name, offer, answer);
            }));
        }
    }

    private static DhcpLeaseSpec.Verdict verdict(String address, Answer given) {
        return new DhcpLeaseSpec.Verdict(address, given, null, null);
    }

    void judge(String name, String address, Answer given) {
        leases.set(name, leases.clients().get(name).spec().withVerdict(verdict(address, given)), null, now);
    }

    private void reply(Ip server, Query query) {
        if (query.server() != null && !query.server().equals(server)) {
            return;
        }
        Reply.Kind kind = switch (query.kind()) {
            case DISCOVER -> Reply.Kind.OFFER;
            case INFORM -> Reply.Kind.ACK;
            case REQUEST -> refusing.contains(server) ? Reply.Kind.NAK : answerTo(query);
            case DECLINE, RELEASE -> {
                known.remove(query.client());
                yield null;
            }
        };
        if (kind != null) {
            Reply reply = new Reply(
                    kind,
                    query.transaction(),
                    query.client(),
                    new Mac(1),
                    server,
                    firstAddress.plus(Math.max(0, query.client().bits() - 1000)),
                    leaseSeconds,
                    0,
                    0);
            errands.add(new Errand(
                    now + (kind == Reply.Kind.OFFER ? offerDelayMs : 0), () -> leases.received("eth0", reply, now)));
        }
    }

    /** Of a client that it does not know, it refuses a renewal that is sent to it, and ignores one that is broadcast. */
    private Reply.Kind answerTo(Query request) {
        if (request.server() != null && request.own() == null) {
            known.add(request.client());
        }
        if (known.contains(request.client())) {
            return Reply.Kind.ACK;
        }
        return request.via() == null ? null : Reply.Kind.NAK;
    }

    DhcpLeaseStatus status() {
        return leases.clients().get("s0").status("n1");
    }

    List<Query.Kind> kinds() {
        return sent.stream().map(each -> each.query.kind()).toList();
    }

    void bind() {
        want(0);
        run(1000);
        assertThat(status().state()).isEqualTo(State.Bound);
        sent.clear();
    }
}
