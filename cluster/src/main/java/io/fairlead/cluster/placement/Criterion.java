package io.fairlead.cluster.placement;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.claim.MoveCause;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.ToIntBiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One thing that an address asks of a node. Placement knows no criteria but those listed here, so a new one is one more
 * entry.
 *
 * @param shortfall 0 for a node that meets it, and more for one that is further from that
 * @param cause why an address has left a node that fell short
 * @param ofPinned says why the node that an address is pinned to does not get it. Null where the pin counts for more.
 * @param ofAll says why an address has no holder, given the node that came closest. Null for a mere preference.
 */
record Criterion(
        ToIntBiFunction<Candidate, Role> shortfall,
        MoveCause cause,
        @Nullable Function<Candidate, String> ofPinned,
        @Nullable Function<Candidate, Finding> ofAll) {

    /** What a node is judged for. Since a move breaks connections, most is asked of a haven, and least of the holder. */
    enum Role {
        HOLDER,
        STANDBY,
        /** The next holder of an address that has none, or whose holder has failed. */
        SUCCESSOR,
        /** A node that is to take an address from a holder that could keep it. */
        HAVEN
    }

    private static final Criterion ADVERTISED = required(
            (node, _) -> node.isAdvertised(),
            MoveCause.NotAdvertised,
            "No advertisement of its pool allows that node.",
            node -> finding(
                    Reason.NoEligibleNode,
                    "The advertisements of pool %s allow no node to announce %s. Check their nodeSelectors and serviceSelectors."
                            .formatted(node.among.pool, node.among.address)));

    private static final Criterion LINKED = required(
            (node, _) -> node.link != null,
            MoveCause.NoInterface,
            "That node has no interface for it.",
            node -> finding(
                    Reason.NoEligibleNode,
                    "No node has an interface for %s. Compare the pool, and the interfaces of its L2Advertisements, with \"kubectl describe flspeakers\"."
                            .formatted(node.among.address)));

    private static final Criterion FAMILY_ON = required(
            (node, _) -> node.link != null && node.facts.speaks(node.among.address.family(), node.link),
            MoveCause.NoInterface,
            "That node has no interface for it.",
            node -> finding(
                    Reason.NoEligibleNode,
                    "%s is off on every node that may announce %s, such as %s. Turn it on there, or take the family out of the Service's ipFamilies."
                            .formatted(node.among.address.family(), node.among.address, node.name())));

    private static final Criterion LOCAL_POD = required(
            (node, _) -> node.hasLocalPods(),
            MoveCause.NoLocalEndpoints,
            "That node has no ready pod of the Service.",
            node -> noLocalPod(node.among.address, false));

    private static final Criterion LOCAL_BALANCER = required(
            (node, _) -> node.hasLocalPods(),
            MoveCause.NoBalancer,
            "That node has no ready balancer.",
            node -> noLocalPod(node.among.address, true));

    /** A holder that has reported keeps its address for as long as anyone hears it. */
    static final Criterion SPEAKING = required(
            (node, role) -> switch (node.facts.health()) {
                case RESPONSIVE -> true;
                case DOUBTFUL, OVERDUE, CUT_FROM_API -> role == Role.HOLDER && node.among.reported;
                case SILENT -> false;
            },
            MoveCause.SpeakerSilent,
            "The speaker there is silent, or has only just come back.",
            node -> finding(
                    Reason.SpeakerSilent,
                    "The speakers of all nodes that may announce %s are silent. %s"
                            .formatted(node.among.address, NodeFacts.CHECK_SPEAKERS)));

    static final Criterion FIT = preferred(
            (node, role) -> switch (role) {
                case HOLDER, STANDBY -> node.flaw().isEmpty();
                case SUCCESSOR -> node.facts.fitness().suitsANewAddress();
                case HAVEN -> node.facts.fitness().isHaven();
            },
            MoveCause.NodeUnfit,
            node -> node.flaw()
                    .map(flaw -> flaw.withCure(node.name()))
                    .orElse(
                            node.facts.fitness().outOfTouchSinceMs() != null
                                    ? "That node is out of touch with the API server."
                                    : "Its service proxy, its network plugin or its speaker is restarting."));

    static final Criterion REQUESTED = preferred((node, _) -> node.isRequested(), MoveCause.Requested, null);

    private static final List<Criterion> DIRECT = List.of(ADVERTISED, LINKED, FAMILY_ON, LOCAL_POD);
    private static final List<Criterion> BALANCED = List.of(ADVERTISED, LINKED, FAMILY_ON, LOCAL_BALANCER);

    /** What ranks the eligible nodes, the weightiest first. */
    static final List<Criterion> PREFERENCES = List.of(
            // No client's ARP reaches a fit node elsewhere.
            preferred(
                    (node, _) -> node.inSubnet(),
                    MoveCause.OutsideSubnet,
                    _ -> "That node is outside the address's subnet."),
            FIT,
            // After a router's restart, the first node to connect again must not be given every address.
            preferred(
                    (node, role) -> !(role == Role.HOLDER ? node.isUnroutedForLong() : node.isUnrouted())
                            || !node.among.anySteadySession(),
                    MoveCause.NoBgpSession,
                    _ -> "That node has no BGP session that carries it."),
            // A cordoned node is probably about to reboot, which outweighs what users wish for.
            preferred(
                    (node, role) -> !node.facts.cordoned() || (role == Role.HOLDER && node.staysWhenCordoned()),
                    MoveCause.Cordoned,
                    _ -> "That node is cordoned."),
            REQUESTED,
            preferred((node, _) -> !node.facts.excluded(), MoveCause.Excluded, null),
            new Criterion((node, _) -> node.among.greatestWeight - node.weight(), MoveCause.Preferred, null, null));

    /**
     * What makes a node eligible, in order. Of the node they read only its {@link NodeFacts#isSetUpLike set-up}. Pods come
     * last, since a node can run the conflict check without them.
     */
    static List<Criterion> requirements(boolean balanced) {
        return balanced ? BALANCED : DIRECT;
    }

    boolean isMetBy(Candidate node, Role role) {
        return shortfall.applyAsInt(node, role) == 0;
    }

    static Finding noLocalPod(Ip address, boolean balanced) {
        return balanced
                ? finding(
                        Reason.NoEligibleNode,
                        "No node that may announce %s has a ready balancer. Check the pods and the nodeSelector of the fairlead-balancer DaemonSet."
                                .formatted(address))
                : finding(
                        Reason.NoLocalEndpoints,
                        "externalTrafficPolicy is Local, and no node that may announce %s has a ready pod. Check the Service's selector and its pods' readiness."
                                .formatted(address));
    }

    static Finding finding(Reason reason, String message) {
        return Finding.of(Names.ANNOUNCED, reason, message);
    }

    private static Criterion required(
            BiPredicate<Candidate, Role> test, MoveCause cause, String ofPinned, Function<Candidate, Finding> ofAll) {
        return new Criterion((node, role) -> test.test(node, role) ? 0 : 1, cause, _ -> ofPinned, ofAll);
    }

    private static Criterion preferred(
            BiPredicate<Candidate, Role> test, MoveCause cause, @Nullable Function<Candidate, String> ofPinned) {
        return new Criterion((node, role) -> test.test(node, role) ? 0 : 1, cause, ofPinned, null);
    }
}
