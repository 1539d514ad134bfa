package io.fairlead.operator.bgp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.fairlead.api.Finding;
import io.fairlead.api.Reason;
import io.fairlead.api.checks.AdvertisementMistakes;
import io.fairlead.api.checks.SelectorMistakes;
import io.fairlead.api.v1beta1.BgpAdvertisementSpec;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.PeerSpec;
import io.fairlead.api.v1beta1.Selector;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.text.Spelling;
import io.fairlead.model.text.Text;
import io.fairlead.operator.pools.Pool;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** What the statuses of BGPPeers and BGPAdvertisements say. */
final class BgpReport {
    private static final String READY = "Ready";

    private final BgpConfig config;
    private final Collection<NodeFacts> nodes;
    private final List<Pool> pools;
    private final Map<String, NodePeers> peersByNode;

    BgpReport(BgpConfig config, Collection<NodeFacts> nodes, List<Pool> pools) {
        this.config = config;
        this.nodes = nodes;
        this.pools = pools;
        peersByNode = nodes.stream().collect(toMap(NodeFacts::name, node -> NodePeers.of(node, config)));
    }

    NodePeers peersOf(NodeFacts node) {
        return requireNonNull(peersByNode.get(node.name()));
    }

    List<BgpSession> sessions(String peer) {
        return nodes.stream()
                .flatMap(node -> session(node, peer).stream())
                .sorted(Comparator.comparing(BgpSession::node))
                .toList();
    }

    private Optional<BgpSession> session(NodeFacts node, String peer) {
        Optional<BgpSession> reported = node.bgp().orders().peer(peer).map(_ -> node.session(peer));
        String first = peersOf(node).displacedBy().get(peer);
        if (first == null) {
            return reported;
        }
        String message =
                "The BGPPeer %s names the same router, and keeps the session. A router takes one from each address, so delete one of the two, or give them nodeSelectors that do not overlap."
                        .formatted(first);
        return Optional.of(reported.map(earlier -> earlier.because(Reason.DuplicatePeer, message))
                .orElseGet(() -> BgpSession.down(node.name(), peer, Reason.DuplicatePeer, message)));
    }

    Finding ofPeer(String name, PeerSpec spec) {
        try {
            config.readPeer(name, spec, "");
        } catch (IllegalArgumentException unreadable) {
            return invalid(unreadable);
        }
        if (nodes.stream().noneMatch(node -> Selector.allows(spec.nodeSelectors(), node.labels()))) {
            return Finding.of(
                    READY, Reason.NoEligibleNode, slips().in(spec.selection()).orElse("No node runs a speaker."));
        }
        Finding found = withWaitingNodes(name, ofSessions(sessions(name)));
        return SelectorMistakes.in(spec.selection())
                .findFirst()
                .map(slip -> new Finding(READY, found.holds(), found.reason(), found.message() + " " + slip, true))
                .orElse(found);
    }

    private Finding withWaitingNodes(String peer, Finding found) {
        long waiting = nodes.stream()
                .filter(node -> Turns.isChanging(node.session(peer)))
                .count();
        return nodes.stream()
                .filter(node -> Turns.wasTold(node, peer))
                .map(node -> node.session(peer))
                .filter(session -> waiting > 0 && session.state() == BgpSession.State.Down)
                .findFirst()
                .map(stuck -> new Finding(
                        READY,
                        false,
                        requireNonNullElse(stuck.reason(), found.reason()),
                        "On node %s: %s That node was given the new settings, and the change waits until its session is up. %s the earlier ones."
                                .formatted(
                                        stuck.node(),
                                        stuck.message(),
                                        waiting == 1 ? "One node keeps" : waiting + " nodes keep"),
                        true))
                .orElse(found);
    }

    private static Finding ofSessions(List<BgpSession> sessions) {
        List<BgpSession> troubled = sessions.stream()
                .filter(each -> each.reason() != null && !Turns.isChanging(each))
                .sorted(Comparator.comparing(BgpReport::isHarmless)
                        .thenComparing(BgpSession::state, Comparator.reverseOrder()))
                .toList();
        if (!troubled.isEmpty()) {
            BgpSession worst = troubled.getFirst();
            long alike = troubled.stream()
                    .filter(each -> Objects.equals(each.reason(), worst.reason()))
                    .count();
            String message = "On node %s%s: %s"
                    .formatted(worst.node(), alike > 1 ? " and " + (alike - 1) + " more" : "", worst.message());
            return new Finding(READY, isHarmless(worst), requireNonNull(worst.reason()), message, true);
        }
        Optional<BgpSession> changing =
                sessions.stream().filter(Turns::isChanging).findFirst();
        if (changing.isPresent()) {
            return Finding.of(
                    READY, Reason.ChangePending, String.valueOf(changing.get().message()));
        }
        return sessions.isEmpty() || sessions.stream().anyMatch(each -> each.state() == BgpSession.State.Connecting)
                ? Finding.of(
                        READY,
                        Reason.Connecting,
                        "The nodes are connecting. If this lasts, check that their speakers are of this release.")
                : Finding.of(READY, Reason.Established, "Every node's session is up.");
    }

    private static boolean isHarmless(BgpSession troubled) {
        return Reason.BfdNotUp.name().equals(troubled.reason());
    }

    Finding ofAdvertisement(BgpAdvertisementSpec spec) {
        try {
            config.readCommunities(spec);
        } catch (IllegalArgumentException unreadable) {
            return invalid(unreadable);
        }
        Set<String> peers = config.peers().keySet();
        String warnings = Stream.of(
                        slips().in(spec.selection()).stream(),
                        spec.peers().stream()
                                .map(Text::name)
                                .filter(peer -> !peers.contains(peer))
                                .limit(3)
                                .map(peer -> "There is no BGPPeer %s.%s"
                                        .formatted(Text.quote(peer), Spelling.didYouMean(peer, peers))),
                        Stream.of("There is no BGPPeer to advertise to.")
                                .filter(_ -> peers.isEmpty() && spec.peers().isEmpty()),
                        pools.stream()
                                .filter(pool -> spec.selection().selects(pool.name(), pool.labels()))
                                .flatMap(pool -> narrowed(spec, pool))
                                .limit(1))
                .flatMap(Function.identity())
                .collect(joining(" "));
        return warnings.isEmpty()
                ? Finding.of(READY, Reason.AdvertisementReady, "The advertisement is ready.")
                : Finding.of(READY, Reason.AdvertisementReadyWithWarnings, warnings);
    }

    private static Stream<String> narrowed(BgpAdvertisementSpec spec, Pool pool) {
        return pool.ranges().stream()
                .flatMap(range -> Stream.of(range.first(), range.last())
                        .map(end -> new Subnet(end, spec.prefixLength(range.family())).network())
                        .filter(prefix -> !range.contains(prefix.range()))
                        .map(prefix -> "%s reaches beyond pool %s, so longer prefixes are advertised in its place."
                                .formatted(prefix, pool.name())));
    }

    private AdvertisementMistakes slips() {
        return new AdvertisementMistakes(
                pools.stream().collect(toMap(Pool::name, Pool::labels)),
                nodes.stream().map(NodeFacts::labels).toList());
    }

    private static Finding invalid(IllegalArgumentException unreadable) {
        String why = String.valueOf(unreadable.getMessage());
        return Finding.of(
                READY,
                Reason.InvalidEntry,
                why + (why.endsWith(".") || why.endsWith("?") ? "" : ".")
                        + " Nodes that had valid settings from it keep those.");
    }
}
