package io.fairlead.cluster.facts;

import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.NodeAdvertisement;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Subnet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A node that has a Speaker object. */
public record NodeFacts(
        String name,
        Map<String, String> labels,
        boolean cordoned,
        List<Link> links,
        WaysBack waysBack,
        Health health,
        Fitness fitness,
        NodeBgp bgp,
        Set<String> deprecatedPrefixes) {

    public static final String CHECK_SPEAKERS = "Check the pods of the fairlead-speaker DaemonSet and their logs.";

    public enum Health {
        /** May be given more addresses. */
        RESPONSIVE,
        /** Its Lease holds, but its partners lost it or it is only just back. It keeps its roles and gains none. */
        DOUBTFUL,
        /** Its Lease holds, but it has left an address unreported. */
        OVERDUE,
        /** Its Lease ran out, but its partners hear it: it has only lost the API server, and keeps its addresses. */
        CUT_FROM_API,
        SILENT
    }

    /** A link with no address at all still carries IPv4, as long as the node has it somewhere. */
    public boolean speaks(Family family, Link link) {
        if (family == Family.IPv6) {
            return !fitness.withoutIpv6().contains(link.name());
        }
        List<Subnet> own =
                links.stream().flatMap(each -> each.subnets().stream()).toList();
        return own.isEmpty() || own.stream().anyMatch(subnet -> subnet.address().family() == family);
    }

    /** Whether the two differ at most in their state, which ranks a node and never decides whether it is eligible. */
    public boolean isSetUpLike(NodeFacts other) {
        return labels.equals(other.labels)
                && links.equals(other.links)
                && fitness.withoutIpv6().equals(other.fitness.withoutIpv6());
    }

    public boolean excluded() {
        return labels.containsKey(Names.EXCLUDE_NODE_LABEL);
    }

    public boolean hasLease() {
        return mayYetReport() || health == Health.OVERDUE;
    }

    /** Whether its speaker is silent, and that is not because its pod is being replaced on a node that lives. */
    public boolean isGone() {
        return health == Health.SILENT && fitness.outOfTouchSinceMs() != null;
    }

    public boolean suitsANewAddress() {
        return health == Health.RESPONSIVE && fitness.suitsANewAddress();
    }

    public boolean mayYetReport() {
        return health == Health.RESPONSIVE || health == Health.DOUBTFUL;
    }

    /** The session with a peer that the node was told to connect to. A report counts only while its speaker is heard from. */
    public BgpSession session(String peer) {
        if (health == Health.SILENT
                || (fitness.outOfTouchSinceMs() != null && bgp.sessions().isEmpty())) {
            return BgpSession.down(name, peer, Reason.SpeakerSilent, "The speaker is silent. " + CHECK_SPEAKERS);
        }
        return bgp.sessions().stream()
                .filter(session -> session.peer().equals(peer) && session.node().equals(name))
                .findFirst()
                .orElseGet(() -> BgpSession.connecting(name, peer));
    }

    /** Whether routers should prefer other nodes. */
    public boolean isLeaving() {
        return cordoned || excluded() || fitness.forwardsNothing();
    }

    /** The peers that hear an advertisement from this node. */
    public List<String> peersOf(String advertisement) {
        return bgp.orders()
                .advertisement(advertisement)
                .map(NodeAdvertisement::peers)
                .orElse(List.of());
    }

    /** Whether every router that hears the advertisement from this node also hears it, in every family, from one of these. */
    public boolean isCoveredBy(Collection<NodeFacts> others, String advertisement) {
        return peersOf(advertisement).stream()
                .allMatch(peer -> others.stream()
                        .filter(other -> other.peersOf(advertisement).contains(peer))
                        .map(other -> other.session(peer))
                        .anyMatch(theirs -> theirs.state() == BgpSession.State.Established
                                && theirs.families().containsAll(session(peer).families())));
    }
}
