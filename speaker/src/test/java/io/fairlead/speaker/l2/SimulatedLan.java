package io.fairlead.speaker.l2;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import io.fairlead.model.addresses.Subnet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Speakers, their kernels, a gateway that is also the client, and an API server, on a simulated clock. */
final class SimulatedLan {
    static final Mac GATEWAY_MAC = new Mac(0x0200_0000_ffffL);
    static final Ip GATEWAY = Ip.parse("10.0.0.1");
    static final String LINK = "eth0";

    record Sent(long atMs, Node node, Frame frame) {}

    private record Due(long atMs, long order, Runnable action) {}

    final Random random;
    final Timing timing;
    final List<Node> nodes = new ArrayList<>();
    final Map<Ip, Assignment> claims = new TreeMap<>();
    /** The client's ARP cache. */
    final Map<Ip, Mac> clientCache = new HashMap<>();

    final Map<Ip, Mac> strangers = new HashMap<>();
    final List<Sent> sent = new ArrayList<>();
    final List<String> log = new ArrayList<>();
    /** Directed pairs of MACs that cannot hear each other. */
    final Set<List<Mac>> blocked = new HashSet<>();

    boolean recording = true;
    boolean apiUp = true;
    boolean pingsDropped;
    double loss;
    int maxDelayMs;
    long nowMs;

    private final Map<Mac, Node> byMac = new HashMap<>();
    private final PriorityQueue<Due> queue =
            new PriorityQueue<>(Comparator.comparingLong(Due::atMs).thenComparingLong(Due::order));
    private long order;

    SimulatedLan(long seed, int size, Timing timing) {
        this.random = new Random(seed);
        this.timing = timing;
        for (int n = 0; n < size; n++) {
            Node node = new Node(n);
            nodes.add(node);
            byMac.put(node.link.mac(), node);
        }
        nodes.forEach(Node::startSpeaker);
        syncEvery(100);
    }

    Node node(int n) {
        return nodes.get(n);
    }

    /** Places an address as the operator would, with up to three standbys after the holder. */
    void place(Ip address, int holder) {
        List<String> standbys = IntStream.range(1, Math.min(4, nodes.size()))
                .mapToObj(n -> node((holder + n) % nodes.size()).name)
                .toList();
        place(address, node(holder).name, standbys);
    }

    void place(Ip address, String holder, List<String> standbys) {
        Assignment before = claims.get(address);
        Placement placement = new Placement(holder, standbys, null, before == null ? 1 : before.term() + 1, Map.of());
        claims.put(address, new Assignment(address, placement, true, before == null ? null : before.status()));
    }

    List<Node> answering(Ip address) {
        return nodes.stream()
                .filter(node -> node.machine != null && node.machine.isAnswering(address))
                .toList();
    }

    void run(long forMs) {
        long end = nowMs + forMs;
        while (!queue.isEmpty() && queue.peek().atMs <= end) {
            Due due = queue.poll();
            nowMs = Math.max(nowMs, due.atMs);
            due.action.run();
        }
        nowMs = end;
    }

    /** Returns how long it took, or fails. */
    long runUntil(long limitMs, BooleanSupplier done) {
        long start = nowMs;
        while (!done.getAsBoolean()) {
            assertThat(nowMs - start).as("time waited; log: %s", log).isLessThan(limitMs);
            run(1);
        }
        return nowMs - start;
    }

    /** These nodes hear each other and nobody else, not even the gateway. */
    void split(Node... island) {
        List<Mac> inside = Stream.of(island).map(node -> node.link.mac()).toList();
        Stream.concat(byMac.keySet().stream(), Stream.of(GATEWAY_MAC))
                .filter(mac -> !inside.contains(mac))
                .forEach(outside ->
                        inside.forEach(mac -> blocked.addAll(List.of(List.of(mac, outside), List.of(outside, mac)))));
    }

    void heal() {
        blocked.clear();
    }

    private void at(long atMs, Runnable action) {
        queue.add(new Due(atMs, order++, action));
    }

    /** The watches and status writes of every speaker that reaches the API server, and the operator's acceptance. */
    private void syncEvery(long periodMs) {
        at(nowMs + periodMs, () -> {
            if (apiUp) {
                nodes.stream()
                        .filter(node -> !blocked.contains(List.of(node.link.mac(), GATEWAY_MAC)) && !node.isPaused())
                        .forEach(Node::sync);
                claims.replaceAll((address, claim) -> accepted(claim));
            }
            syncEvery(periodMs);
        });
    }

    private static Assignment accepted(Assignment claim) {
        if (claim.status() == null || claim.status().term() <= claim.placement().term()) {
            return claim;
        }
        String holder = claim.status().node();
        List<String> standbys = claim.placement().candidates().stream()
                .filter(node -> !node.equals(holder))
                .toList();
        return new Assignment(
                claim.address(),
                new Placement(holder, standbys, null, claim.status().term(), Map.of()),
                true,
                claim.status());
    }

    void transmit(Frame frame) {
        if (frame.to().isGroup()) {
            byMac.keySet().forEach(mac -> deliver(frame, mac));
            deliver(frame, GATEWAY_MAC);
        } else {
            deliver(frame, frame.to());
        }
        Mac stranger = strangers.get(frame.subject());
        if (stranger != null && frame.kind() == Frame.Kind.ASK) {
            replyAsKernel(frame, stranger);
        }
    }

    private void deliver(Frame frame, Mac to) {
        if (to.equals(frame.from())
                || (!blocked.isEmpty() && blocked.contains(List.of(frame.from(), to)))
                || random.nextDouble() < loss) {
            return;
        }
        at(nowMs + random.nextInt(maxDelayMs + 1), () -> {
            Node node = byMac.get(to);
            if (node != null) {
                node.receive(frame);
            } else if (frame.subject().equals(GATEWAY)) {
                replyAsKernel(frame, GATEWAY_MAC);
            } else if (to.equals(GATEWAY_MAC) && frame.kind() != Frame.Kind.ASK) {
                clientCache.put(frame.subject(), frame.from());
            }
        });
    }

    private void replyAsKernel(Frame frame, Mac own) {
        if (frame.kind() == Frame.Kind.ASK || (frame.kind() == Frame.Kind.PING && !pingsDropped)) {
            Frame.Kind kind = frame.kind() == Frame.Kind.ASK ? Frame.Kind.ANSWER : Frame.Kind.PONG;
            transmit(new Frame(kind, own, frame.from(), frame.subject(), frame.other(), null));
        }
    }

    final class Node implements Effects {
        final String name;
        final Link link;
        SpeakerMachine machine;
        boolean powered = true;
        /** How long frames wait for the capture thread, while the timers run on time. */
        long readLagMs;

        private final Map<Ip, Assignment> known = new TreeMap<>();
        private final Map<Ip, ClaimStatus> reports = new HashMap<>();
        private long pausedUntilMs;
        private long timerAtMs = Long.MAX_VALUE;

        Node(int n) {
            name = "node%03d".formatted(n);
            link = new Link(LINK, new Mac(0x0200_0000_0001L + n), List.of(new Subnet(GATEWAY.plus(10 + n), 16)), true);
        }

        /** From its state file, as it would with the API server away. */
        void startSpeaker() {
            powered = true;
            known.replaceAll((address, claim) -> withReport(claim));
            reports.clear();
            machine = new SpeakerMachine(name, timing, this);
            act(speaker -> {
                speaker.setLinks(List.of(link), Set.of(), nowMs);
                // The kernel knows its neighbours before the API server says which of them are nodes.
                nodes.stream()
                        .limit(3)
                        .forEach(partner -> speaker.offerNeighbour(
                                LINK,
                                partner.link.mac(),
                                partner.link.subnets().getFirst().address()));
                nodes.forEach(partner -> speaker.setPartner(partner.name, List.of(partner.link), nowMs));
                speaker.offerNeighbour(LINK, GATEWAY_MAC, GATEWAY);
                known.values().forEach(claim -> speaker.assign(claim, nowMs));
            });
        }

        void stopSpeaker() {
            machine = null;
        }

        void crash() {
            stopSpeaker();
            powered = false;
        }

        void pause(long forMs) {
            pausedUntilMs = nowMs + forMs;
        }

        boolean isPaused() {
            return nowMs < pausedUntilMs;
        }

        private Assignment withReport(Assignment claim) {
            ClaimStatus report = reports.get(claim.address());
            return report != null && claim.isUpdatedBy(report)
                    ? new Assignment(claim.address(), claim.placement(), true, report)
                    : claim;
        }

        private void sync() {
            if (machine == null) {
                return;
            }
            for (Assignment claim : List.copyOf(claims.values())) {
                if ((claim.involves(name) || known.containsKey(claim.address()))
                        && !claim.equals(known.put(claim.address(), claim))) {
                    act(speaker -> speaker.assign(claim, nowMs));
                }
                claims.put(claim.address(), withReport(claim));
            }
        }

        private void receive(Frame frame) {
            if (!powered) {
                return;
            }
            if (frame.subject().equals(link.subnets().getFirst().address())) {
                replyAsKernel(frame, link.mac());
            } else if (frame.kind() != Frame.Kind.PING && readLagMs > 0) {
                at(nowMs + readLagMs, () -> act(speaker -> speaker.received(LINK, frame, nowMs)));
            } else if (frame.kind() != Frame.Kind.PING) {
                act(speaker -> speaker.received(LINK, frame, nowMs));
            }
        }

        void act(Consumer<SpeakerMachine> event) {
            if (machine == null) {
                return;
            }
            if (isPaused()) {
                at(pausedUntilMs, () -> act(event));
                return;
            }
            event.accept(machine);
            long due = Math.max(machine.dueMs(), nowMs);
            if (due < timerAtMs || timerAtMs < nowMs) {
                timerAtMs = due;
                at(due, () -> {
                    if (timerAtMs == due) {
                        timerAtMs = Long.MAX_VALUE;
                        act(speaker -> speaker.tick(nowMs));
                    }
                });
            }
        }

        @Override
        public void send(String on, Frame frame) {
            if (recording) {
                sent.add(new Sent(nowMs, this, frame));
            }
            transmit(frame);
        }

        @Override
        public void report(Ip address, ClaimStatus status) {
            reports.compute(address, (key, old) -> status);
        }

        @Override
        public void listen(String on, Ip address, boolean listening) {}

        @Override
        public BooleanSupplier catchUp(String on) {
            long readAtMs = nowMs + readLagMs;
            return () -> nowMs >= readAtMs;
        }

        @Override
        public void log(String decision) {
            log.add(nowMs + " " + name + " " + decision + "\n");
        }

        @Override
        public String toString() {
            return name;
        }
    }
}
