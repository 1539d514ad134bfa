package io.fairlead.speaker.simulation;

import static org.assertj.core.api.Assertions.fail;

import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.speaker.l2.Assignment;
import io.fairlead.speaker.l2.Frame;
import io.fairlead.speaker.simulation.SimulatedLan.Node;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What must hold after every step, whatever the faults. Two nodes may answer at once, as across a split, so the rules
 * say when that may begin and how long it may last.
 */
final class Safety implements SimulatedLan.Observer {
    /** How long a fault may go on having effects: a standby's turn, its check, and a question to the speaker. */
    private static final long AFTERMATH_MS = 3_000;
    /** The handover, and the housekeeping that ends it. */
    private static final long LEAVING_MS = 11_000;
    /** A node asks for one of its addresses this often. */
    private static final long INSPECTION_MS = 5_000;

    /** One run of a node's speaker. */
    private static final class Run {
        final Map<Ip, Conduct> addresses = new HashMap<>();
        long heardAtMs = Long.MIN_VALUE;

        Conduct of(Ip address) {
            return addresses.computeIfAbsent(address, _ -> new Conduct());
        }
    }

    /** What that run has done about one address. */
    private static final class Conduct {
        boolean answering;
        long answeringSinceMs;
        long placedAtMs = Long.MIN_VALUE;
        int term;
        int unansweredProbes;
    }

    private final SimulatedLan lan;
    private final Map<Node, Run> runs = new HashMap<>();
    private final Map<Node, Long> troubledAtMs = new HashMap<>();
    private final Map<Ip, Assignment> stored = new HashMap<>();
    private final Set<Ip> everAnswered = new HashSet<>();

    Safety(SimulatedLan lan) {
        this.lan = lan;
        lan.nodes.forEach(this::started);
    }

    @Override
    public void started(Node node) {
        runs.put(node, new Run());
        troubledAtMs.put(node, lan.nowMs);
    }

    @Override
    public void received(Node node, Frame frame) {
        runs.get(node).heardAtMs = lan.nowMs;
        if (frame.kind() == Frame.Kind.ANSWER && frame.from().equals(lan.strangers.get(frame.subject()))) {
            runs.get(node).of(frame.subject()).unansweredProbes = 0;
        }
    }

    @Override
    public void sent(Node node, Frame frame) {
        Ip address = frame.subject();
        if (frame.kind() == Frame.Kind.ASK && frame.mark() != null) {
            runs.get(node).of(address).unansweredProbes++;
        } else if (!frame.from().equals(node.link.mac())) {
            require(
                    frame.kind() == Frame.Kind.ANSWER && frame.mark() == null,
                    node,
                    address,
                    "claims nothing in another's name");
        } else if (frame.kind() != Frame.Kind.ASK && frame.kind() != Frame.Kind.PING) {
            require(node.machine.isAnswering(address), node, address, "claims only what it holds");
            require(frame.mark() != null, node, address, "marks every claim");
        }
    }

    @Override
    public void stepped(Node node) {
        Run run = runs.get(node);
        drawsOnlyWhatItMay(node);
        node.known.forEach((address, claim) -> {
            Conduct conduct = run.of(address);
            boolean answering = node.machine.isAnswering(address);
            if (answering) {
                if (!conduct.answering) {
                    beganToAnswer(node, claim, conduct);
                }
                answers(node, claim, conduct);
            }
            conduct.answering = answering;
        });
    }

    private void drawsOnlyWhatItMay(Node node) {
        for (Ip address : node.speaker.endedLeases()) {
            require(!draws(node, address), node, address, "draws no traffic for a lease that it knows to have ended");
        }
        lan.dhcp.lentUntilMs.forEach((address, untilMs) -> require(
                lan.nowMs < untilMs || !draws(node, address), node, address, "uses an address only while it is lent"));
        node.known.forEach((address, claim) -> {
            ClaimStatus own = node.reports.get(address);
            boolean agree = own == null
                    || (claim.status() != null && own.state() == claim.status().state());
            ClaimStatus latest = agree ? claim.status() : claim.with(own).status();
            if (latest != null && latest.state() == ClaimStatus.State.Blocked) {
                require(!draws(node, address), node, address, "draws no traffic for what it knows a stranger to have");
            } else if (latest == null && claim.conflictCheck() && !everAnswered.contains(address)) {
                require(!advertises(node, address), node, address, "advertises nothing that has yet to be checked");
            }
        });
    }

    private static boolean draws(Node node, Ip address) {
        return node.machine.isAnswering(address) || advertises(node, address);
    }

    private static boolean advertises(Node node, Ip address) {
        return node.speaker
                .table
                .byPrefix()
                .containsKey(new Subnet(address, address.family().bits()));
    }

    private void beganToAnswer(Node node, Assignment claim, Conduct conduct) {
        Ip address = claim.address();
        if (everAnswered.add(address) && claim.conflictCheck()) {
            require(conduct.unansweredProbes >= 3, node, address, "asks three times in vain before the first answer");
        }
        if (!node.name.equals(reporterOf(claim))) {
            boolean heard = runs.get(node).heardAtMs >= lan.nowMs - AFTERMATH_MS || lan.nowMs <= node.pausedUntilMs;
            require(heard || node.reachesApi(), node, address, "takes nothing over while it is cut off");
            for (Node other : lan.answering(address)) {
                // A node that the operator has ordered off the address only waits for the next holder.
                boolean relieved = !other.known.get(address).involves(other.name)
                        || (!claim.placement().isCarriedOutBy(claim.status()) && !other.name.equals(reporterOf(claim)));
                boolean excused = other.equals(node) || relieved || togetherMs(node, other, address) < AFTERMATH_MS;
                require(excused, node, address, "takes nothing from a holder that it can reach");
            }
        }
        conduct.answeringSinceMs = lan.nowMs;
        conduct.term = 0;
    }

    private void answers(Node node, Assignment claim, Conduct conduct) {
        Ip address = claim.address();
        ClaimStatus report = node.reports.get(address);
        require(report != null && report.state() == ClaimStatus.State.Announced, node, address, "reports its answers");
        require(report.term() >= conduct.term, node, address, "never lowers its term while it answers");
        conduct.term = report.term();
        require(claim.placement().holder() != null, node, address, "stops at once when no node is to answer");
        if (claim.placement().candidates().contains(node.name)) {
            conduct.placedAtMs = lan.nowMs;
        } else {
            long leaveByMs = Math.max(conduct.placedAtMs + LEAVING_MS + AFTERMATH_MS, node.pausedUntilMs);
            require(lan.nowMs <= leaveByMs, node, address, "answers only where it is placed, or while handing over");
        }
    }

    @Override
    public void clusterChanged() {
        for (Node node : lan.nodes) {
            if (node.isTroubled()) {
                troubledAtMs.put(node, lan.nowMs);
            }
        }
        stored.keySet().retainAll(lan.claims.keySet());
        lan.claims.forEach((address, claim) -> {
            Assignment before = stored.put(address, claim);
            if (before != null) {
                require(termOf(claim) >= termOf(before), "the API server", address, "never sees the term fall");
            }
            List<Node> answering = lan.answering(address);
            for (int n = 1; n < answering.size(); n++) {
                Node one = answering.get(n - 1);
                Node other = answering.get(n);
                long limitMs = AFTERMATH_MS + INSPECTION_MS * one.known.size();
                long bothMs = Math.min(togetherMs(one, other, address), togetherMs(other, one, address));
                require(bothMs < limitMs, one, address, "settles a dispute with a node that it can reach");
            }
        });
    }

    /** For how long the holder has answered with no fault at either node. */
    private long togetherMs(Node node, Node holder, Ip address) {
        long faultAtMs = Math.max(troubledAtMs.get(node), troubledAtMs.get(holder));
        return lan.nowMs - Math.max(faultAtMs, runs.get(holder).of(address).answeringSinceMs);
    }

    private static int termOf(Assignment claim) {
        return claim.placement().announcers(claim.status()).term();
    }

    private static String reporterOf(Assignment claim) {
        return claim.placement().reporter(claim.status());
    }

    private void require(boolean holds, Object who, Ip address, String rule) {
        if (!holds) {
            fail("At %d ms it is untrue that %s %s. %s", lan.nowMs, who, rule, lan.story(address));
        }
    }
}
