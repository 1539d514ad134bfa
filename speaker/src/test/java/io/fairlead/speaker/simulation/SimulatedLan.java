package io.fairlead.speaker.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.speaker.dhcp.Query;
import io.fairlead.speaker.dhcp.Reply;
import io.fairlead.speaker.l2.Assignment;
import io.fairlead.speaker.l2.Beat;
import io.fairlead.speaker.l2.Effects;
import io.fairlead.speaker.l2.Frame;
import io.fairlead.speaker.l2.SpeakerMachine;
import io.fairlead.speaker.l2.Timing;
import io.fairlead.speaker.link.FrameCodec;
import io.fairlead.speaker.state.SavedState;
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
import java.util.stream.Stream;

/** Speakers, their kernels, a gateway that is also the client, the router and the DHCP server, and a control plane, on a simulated clock. */
final class SimulatedLan {
    static final Mac GATEWAY_MAC = new Mac(0x0200_0000_ffffL);
    static final String LINK = "eth0";

    record Sent(long atMs, Node node, Frame frame) {}

    /** Sees every step. */
    interface Observer {
        default void started(Node node) {}

        default void received(Node node, Frame frame) {}

        default void sent(Node node, Frame frame) {}

        default void stepped(Node node) {}

        default void clusterChanged() {}
    }

    private record Due(long atMs, long order, Runnable action) {}

    final Random random;
    final Timing timing;
    final Ip gateway;

    /** The first of the addresses that only a router leads to. */
    final Ip beyondTheLan;

    final SimulatedApi api = new SimulatedApi();
    final SimulatedOperator operator;
    final SimulatedRouter router = new SimulatedRouter(this);
    final SimulatedDhcpServer dhcp = new SimulatedDhcpServer(this);
    final List<Node> nodes = new ArrayList<>();
    final Map<Ip, Assignment> claims = api.assignments;

    /** The client's ARP or NDP cache. */
    final Map<Ip, Mac> clientCache = new HashMap<>();

    final Map<Ip, Mac> strangers = new HashMap<>();
    final List<Sent> sent = new ArrayList<>();
    final List<String> log = new ArrayList<>();
    /** Directed pairs of MACs that cannot hear each other. */
    final Set<List<Mac>> blocked = new HashSet<>();

    Observer observer = new Observer() {};
    boolean recording = true;
    boolean apiUp = true;
    boolean pingsDropped;
    boolean gatewayDropsPings;
    double loss;
    int maxDelayMs;

    /** How long a stranger takes to answer. */
    long strangerDelayMs;

    long nowMs;

    private final Map<Mac, Node> byMac = new HashMap<>();
    private final PriorityQueue<Due> queue =
            new PriorityQueue<>(Comparator.comparingLong(Due::atMs).thenComparingLong(Due::order));
    private long order;

    SimulatedLan(long seed, int size, Timing timing) {
        this(seed, size, timing, Family.IPv4);
    }

    SimulatedLan(long seed, int size, Timing timing, Family family) {
        this.gateway = Ip.parse(family == Family.IPv4 ? "10.0.0.1" : "fd00::1");
        this.beyondTheLan = Ip.parse(family == Family.IPv4 ? "10.9.0.1" : "fd09::1");
        this.operator = new SimulatedOperator(this, api);
        this.random = new Random(seed);
        this.timing = timing;
        for (int n = 0; n < size; n++) {
            Node node = new Node(n);
            nodes.add(node);
            byMac.put(node.link.mac(), node);
            operator.cordon(node.name, false);
        }
        nodes.forEach(Node::startSpeaker);
        syncEvery(100);
    }

    Node node(int n) {
        return nodes.get(n);
    }

    /** Makes the claim, or moves it. The operator adds the standbys, and is free to move it again. */
    void place(Ip address, int holder) {
        operator.place(address, node(holder).name, SimulatedOperator.Routed.NOT);
    }

    String story(Ip address) {
        List<String> lines =
                log.stream().filter(line -> line.contains(address + ": ")).toList();
        return claims.get(address) + "\n" + lines.subList(Math.max(0, lines.size() - 12), lines.size());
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

    /** The operator's work, then the watches and status writes of every speaker that reaches the API server. */
    private void syncEvery(long periodMs) {
        at(nowMs + periodMs, () -> {
            nodes.forEach(Node::tendSession);
            if (apiUp) {
                List<Node> inReach = nodes.stream().filter(Node::reachesApi).toList();
                inReach.forEach(node -> node.speaker.publishPresence());
                operator.work();
                inReach.forEach(Node::sync);
            }
            observer.clusterChanged();
            syncEvery(periodMs);
        });
    }

    void transmit(Frame meant) {
        transmit(meant, meant.from());
    }

    private void transmit(Frame meant, Mac sender) {
        // The codec is where the families differ: NDP sends every question to a group.
        Frame frame = FrameCodec.decode(FrameCodec.encode(meant));
        if (frame.to().isGroup()) {
            byMac.keySet().forEach(mac -> deliver(frame, sender, mac));
            deliver(frame, sender, GATEWAY_MAC);
        } else {
            deliver(frame, sender, frame.to());
        }
        Mac stranger = strangers.get(frame.subject());
        if (stranger != null && frame.kind() == Frame.Kind.ASK) {
            at(nowMs + strangerDelayMs, () -> replyAsKernel(frame, stranger));
        }
    }

    private void deliver(Frame meant, Mac sender, Mac to) {
        Node from = byMac.get(sender);
        if (to.equals(sender)
                || (pingsDropped && meant.kind() == Frame.Kind.PING)
                || (!blocked.isEmpty() && blocked.contains(List.of(sender, to)))
                || random.nextDouble() < loss
                || isLostAt(from)
                || isLostAt(byMac.get(to))) {
            return;
        }
        Frame frame = from == null
                        || from.link.memberMacs().isEmpty()
                        || !meant.from().equals(sender)
                ? meant
                : meant.between(from.link.memberMacs().getFirst(), meant.to());
        at(nowMs + random.nextInt(maxDelayMs + 1) + (from == null ? 0 : from.queueMs), () -> {
            Node node = byMac.get(to);
            if (node != null) {
                node.receive(frame);
            } else if (frame.subject().equals(gateway)) {
                replyAsKernel(frame, GATEWAY_MAC);
            } else if (to.equals(GATEWAY_MAC) && frame.kind() != Frame.Kind.ASK) {
                clientCache.put(frame.subject(), frame.from());
            }
        });
    }

    private boolean carries(Mac from, Mac to) {
        return !blocked.contains(List.of(from, to)) && random.nextDouble() >= loss;
    }

    /** A reply goes to whichever node the gateway knows the client's address at, or to all if the client has none. */
    void askTheDhcpServer(Node asker, Query query) {
        if (!carries(asker.link.mac(), GATEWAY_MAC)) {
            return;
        }
        dhcp.answer(query).ifPresent(reply -> {
            boolean toAll = query.own() == null || query.kind() == Query.Kind.INFORM || reply.kind() == Reply.Kind.NAK;
            for (Node node : nodes) {
                if ((toAll || node.link.mac().equals(clientCache.get(query.own())))
                        && carries(GATEWAY_MAC, node.link.mac())) {
                    at(nowMs + 1 + random.nextInt(maxDelayMs + 1), () -> node.act(_ -> node.speaker.received(reply)));
                }
            }
        });
    }

    private boolean isLostAt(Node node) {
        return node != null && node.loss > 0 && random.nextDouble() < node.loss;
    }

    private void replyAsKernel(Frame frame, Mac own) {
        if (frame.kind() == Frame.Kind.ASK
                || (frame.kind() == Frame.Kind.PING && !(gatewayDropsPings && own.equals(GATEWAY_MAC)))) {
            Frame.Kind kind = frame.kind() == Frame.Kind.ASK ? Frame.Kind.ANSWER : Frame.Kind.PONG;
            transmit(new Frame(kind, own, frame.from(), frame.subject(), frame.other(), null, frame.beat()));
        }
    }

    final class Node implements Effects {
        final String name;
        Link link;
        SimulatedSpeaker speaker;
        SpeakerMachine machine;
        boolean powered = true;
        boolean unfit;

        /** While the operator goes on working. */
        boolean cutFromApi;

        boolean dropsPings;

        /** How many pings a second its firewall admits, in bursts of five. Zero is no limit. */
        int pingLimit;

        /** The share of frames that its link loses, each way. */
        double loss;

        /** How long its frames wait behind others. */
        long queueMs;

        private long pingBucketEmptyAtMs;
        /** How long frames wait for the capture thread, while the timers run on time. */
        long readLagMs;

        /** How long ARP and NDP alone wait, since they have a thread of their own. */
        long neighbourLagMs;

        /** The addresses that its kernel answers for. */
        final Set<Ip> kernelAddresses = new HashSet<>();

        SavedState stateFile = SavedState.NONE;
        long framesDropped;
        long pausedUntilMs;

        /** The claims as it last heard of them. */
        final Map<Ip, Assignment> known = new HashMap<>();

        final Map<Ip, ClaimStatus> reports = new TreeMap<>();

        private final Set<Ip> listening = new HashSet<>();
        private long timerAtMs = Long.MAX_VALUE;

        Node(int n) {
            name = "node%03d".formatted(n);
            link = new Link(
                    LINK,
                    new Mac(0x0200_0000_0001L + n),
                    List.of(new Subnet(gateway.plus(10 + n), gateway.family().bits() - 16)),
                    true,
                    List.of());
            kernelAddresses.add(link.subnets().getFirst().address());
        }

        /** From the API server if that is in reach, and otherwise at once from its state file. */
        void startSpeaker() {
            startSpeaker(0);
        }

        /** The same, but it first waits this long for the API server. */
        void startSpeaker(long patienceMs) {
            stopSpeaker();
            powered = true;
            known.clear();
            stateFile.claims().forEach(claim -> known.put(claim.address(), claim.assignment()));
            reports.clear();
            listening.clear();
            observer.started(this);
            SimulatedSpeaker started = new SimulatedSpeaker(SimulatedLan.this, this, stateFile);
            speaker = started;
            machine = started.machine;
            pausedUntilMs = 0;
            act(_ -> {
                machine.setLinks(List.of(link), Set.of(), nowMs);
                // The kernel knows its neighbours before the API server says which of them are nodes.
                nodes.stream()
                        .limit(3)
                        .filter(partner -> partner != this)
                        .forEach(partner -> machine.offerNeighbour(
                                LINK,
                                partner.link.mac(),
                                partner.link.subnets().getFirst().address()));
                machine.offerNeighbour(LINK, GATEWAY_MAC, gateway);
                started.forwardingChanged();
                started.state.resume();
                if (apiUp && reachesApi()) {
                    started.watch(api);
                } else if (patienceMs == 0) {
                    started.begin();
                }
            });
            at(nowMs + patienceMs, () -> act(_ -> speaker.begin()));
        }

        void stopSpeaker() {
            if (speaker != null) {
                stateFile = speaker.save();
                router.speakerStopped(name);
            }
            speaker = null;
            machine = null;
        }

        /** As when its service proxy fails, or recovers. */
        void setUnfit(boolean isUnfit) {
            unfit = isUnfit;
            act(_ -> speaker.forwardingChanged());
        }

        /** As on SIGTERM. */
        void sayGoodbye(Beat.Intent intent) {
            act(_ -> machine.intend(intent, nowMs));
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

        boolean isTroubled() {
            return machine == null
                    || isPaused()
                    || loss > 0
                    || maxDelayMs > 5
                    || blocked.stream().anyMatch(pair -> pair.contains(link.mac()));
        }

        boolean reachesApi() {
            return machine != null && !cutFromApi && !isPaused() && !blocked.contains(List.of(link.mac(), GATEWAY_MAC));
        }

        private void tendSession() {
            boolean pathIsUp = powered && !blocked.contains(List.of(link.mac(), GATEWAY_MAC));
            if (!pathIsUp) {
                router.pathFailed(name);
            }
            if (!isPaused() && !api.orders.isEmpty()) {
                act(_ -> speaker.tendSession(pathIsUp));
            }
        }

        private void sync() {
            act(_ -> speaker.watch(api));
            speaker.writeReports(api);
        }

        private void receive(Frame frame) {
            if (!powered) {
                return;
            }
            long lagMs = readLagMs + (frame.beat() != null ? 0 : neighbourLagMs);
            if (kernelAddresses.contains(frame.subject()) && (frame.kind() != Frame.Kind.PING || admitsPing())) {
                replyAsKernel(frame, link.mac());
            }
            if (isCaptured(frame) && lagMs > 0) {
                at(nowMs + lagMs, () -> read(frame));
            } else if (isCaptured(frame)) {
                read(frame);
            }
        }

        private boolean admitsPing() {
            if (pingLimit == 0) {
                return !dropsPings;
            }
            long emptyAtMs = Math.max(pingBucketEmptyAtMs, nowMs - 5 * 1000 / pingLimit) + 1000 / pingLimit;
            pingBucketEmptyAtMs = emptyAtMs <= nowMs ? emptyAtMs : pingBucketEmptyAtMs;
            return emptyAtMs <= nowMs;
        }

        /** A solicitation reaches only the members of its group. */
        private boolean isCaptured(Frame frame) {
            boolean solicitation = frame.kind() == Frame.Kind.ASK && gateway.family() == Family.IPv6;
            return !solicitation || listening.contains(frame.subject());
        }

        private void read(Frame frame) {
            act(_ -> {
                observer.received(this, frame);
                machine.received(LINK, frame, nowMs);
            });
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
            speaker.settle();
            observer.stepped(this);
            long due = Math.max(speaker.dueMs(), nowMs);
            if (due < timerAtMs || timerAtMs < nowMs) {
                timerAtMs = due;
                at(due, () -> {
                    if (timerAtMs == due) {
                        timerAtMs = Long.MAX_VALUE;
                        act(_ -> machine.tick(nowMs));
                    }
                });
            }
        }

        @Override
        public void send(String on, Frame frame) {
            if (recording) {
                sent.add(new Sent(nowMs, this, frame));
            }
            observer.sent(this, frame);
            transmit(frame, link.mac());
        }

        @Override
        public void report(Ip address, ClaimStatus status) {
            reports.compute(address, (_, _) -> status);
            speaker.report(address, status);
        }

        @Override
        public void listen(String on, Ip address, boolean joined) {
            if (joined) {
                listening.add(address);
            } else {
                listening.remove(address);
            }
        }

        @Override
        public BooleanSupplier catchUp(String on) {
            long readAtMs = nowMs + readLagMs + neighbourLagMs;
            return () -> nowMs >= readAtMs;
        }

        @Override
        public long framesDropped(String on) {
            return framesDropped;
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
