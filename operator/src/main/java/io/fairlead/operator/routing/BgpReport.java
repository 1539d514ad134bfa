package io.fairlead.operator.routing;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.fairlead.api.Finding;
import io.fairlead.api.Reason;
import io.fairlead.api.checks.AdvertisementSlips;
import io.fairlead.api.checks.SelectorSlips;
import io.fairlead.api.v1beta1.BgpAdvertisementSpec;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.PeerSpec;
import io.fairlead.api.v1beta1.Selector;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.text.Spelling;
import io.fairlead.model.text.Text;
import io.fairlead.operator.cluster.NodeFacts;
import io.fairlead.operator.cluster.Pool;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** What the statuses of BGPPeers and BGPAdvertisements say. */
record BgpReport(BgpConfig config, Collection<NodeFacts> nodes, List<Pool> pools) {
    private static final String READY = "Ready";

    List<BgpSession> sessions(String peer) {
        return nodes.stream()
                .filter(node -> node.bgp().orders().peer(peer).isPresent())
                .map(node -> node.session(peer))
                .sorted(Comparator.comparing(BgpSession::node))
                .toList();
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
        Finding found = ofSessions(sessions(name));
        return SelectorSlips.in(spec.selection())
                .findFirst()
                .map(slip -> new Finding(READY, found.holds(), found.reason(), found.message() + " " + slip, true))
                .orElse(found);
    }

    private static Finding ofSessions(List<BgpSession> sessions) {
        List<BgpSession> troubled = sessions.stream()
                .filter(each -> each.reason() != null)
                .sorted(Comparator.comparing(BgpSession::state).reversed())
                .toList();
        if (!troubled.isEmpty()) {
            BgpSession worst = troubled.getFirst();
            long alike = troubled.stream()
                    .filter(each -> Objects.equals(each.reason(), worst.reason()))
                    .count();
            return new Finding(
                    READY,
                    worst.state() == BgpSession.State.Established,
                    requireNonNull(worst.reason()),
                    "On node %s%s: %s"
                            .formatted(worst.node(), alike > 1 ? " and " + (alike - 1) + " more" : "", worst.message()),
                    true);
        }
        return sessions.isEmpty() || sessions.stream().anyMatch(each -> each.state() == BgpSession.State.Connecting)
                ? Finding.of(
                        READY,
                        Reason.Connecting,
                        "The nodes are connecting. If this lasts, check that their speakers are of this release.")
                : Finding.of(READY, Reason.Established, "Every node's session is up.");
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

    private AdvertisementSlips slips() {
        return new AdvertisementSlips(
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
