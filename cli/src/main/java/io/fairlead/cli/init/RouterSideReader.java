package io.fairlead.cli.init;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.fairlead.api.checks.PeerReader;
import io.fairlead.api.v1beta1.BGPAdvertisement;
import io.fairlead.api.v1beta1.BGPPeer;
import io.fairlead.api.v1beta1.BfdSpec;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.L2Advertisement;
import io.fairlead.api.v1beta1.NodePeer;
import io.fairlead.api.v1beta1.PeerSpec;
import io.fairlead.api.v1beta1.Selector;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Derives a router's side from a BGPPeer and the resources around it.
 *
 * @param givenAs the router's AS number, for a peer that accepts any
 * @param remark takes each reason why the router will lack a node or a route
 */
record RouterSideReader(
        LanSurvey lan, Resources resources, @Nullable Long givenAs, Consumer<String> remark) {
    /** What Linux gives a packet unless the sender chooses, as BIRD does not. */
    private static final int SYSTEM_TTL = 64;

    /** Throws {@link IllegalArgumentException} with a message for the user. */
    RouterSide read(BGPPeer resource) {
        PeerSpec spec = resource.getSpec();
        BfdSpec bfd = resources.bfdOf(spec).orElse(null);
        if (bfd == null && !requireNonNullElse(spec.bfdProfile(), "").isBlank()) {
            throw new IllegalArgumentException(
                    "there is no BFDProfile " + Text.quote(requireNonNull(spec.bfdProfile())));
        }
        NodePeer peer = PeerReader.read(Resources.name(resource), spec, bfd, "");
        Ip router = Ip.parse(requireNonNull(peer.address()));
        List<LanSurvey.Member> selected = lan.selectedBy(spec.nodeSelectors());
        List<Ip> nodes = peer.source() != null
                ? List.of(Ip.parse(peer.source()))
                : selected.stream()
                        .flatMap(node -> node.sourcesFor(router).stream())
                        .distinct()
                        .sorted()
                        .toList();
        boolean far = peer.multihop() || LanSurvey.isFar(router, selected);
        remarkOnNodes(resource, router, selected, far);
        if (far && bfd != null && bfd.leastTtl() >= SYSTEM_TTL) {
            remark.accept(
                    "If %s is a BIRD, its BFD packets arrive with a TTL below %d. Then remove minimumTtl from BFDProfile %s."
                            .formatted(router, SYSTEM_TTL, Text.quote(requireNonNull(spec.bfdProfile()))));
        }
        return new RouterSide(
                groupOf(resource, router),
                router,
                routerAs(resource, peer),
                peer,
                peer.signed() ? spec.password() : null,
                nodes,
                nodes.stream().map(this::subnetOf).distinct().toList(),
                accepted(resource, router, selected),
                far);
    }

    /** One router may have both families, and several BGPPeers for each. */
    private String groupOf(BGPPeer peer, Ip router) {
        int place = resources.peersAt(router).indexOf(peer);
        return (router.family() == Family.IPv4 ? "fairlead" : "fairlead6") + (place == 0 ? "" : "_" + (place + 1));
    }

    private long routerAs(BGPPeer resource, NodePeer peer) {
        if (peer.routerAs() != null) {
            return peer.routerAs();
        }
        if (givenAs != null) {
            return givenAs;
        }
        remark.accept(Resources.title(resource)
                + " accepts any other AS, so the router's is a guess. Give it with --router-as.");
        return peer.ownAs() == BgpWishes.USUAL_ROUTER_AS ? BgpWishes.USUAL_NODES_AS : BgpWishes.USUAL_ROUTER_AS;
    }

    private Subnet subnetOf(Ip node) {
        Subnet reported = lan.poolProposal().subnetOf(node);
        return reported.hostBits() > 0 ? reported : PoolProposal.guessedSubnet(node);
    }

    private void remarkOnNodes(BGPPeer peer, Ip router, List<LanSurvey.Member> selected, boolean far) {
        if (selected.isEmpty()) {
            remark.accept("The nodeSelectors of " + Resources.title(peer) + " match no node.");
        }
        String strangers = selected.stream()
                .filter(node -> node.sourcesFor(router).isEmpty()
                        || (!far && !node.links().isEmpty() && !node.isBeside(router)))
                .map(LanSurvey.Member::name)
                .collect(joining(", "));
        if (!strangers.isEmpty()) {
            remark.accept("These nodes have no address beside %s, so leave them out with the nodeSelectors of %s: %s."
                    .formatted(router, Resources.title(peer), strangers));
        }
    }

    private List<Subnet> accepted(BGPPeer peer, Ip router, List<LanSurvey.Member> selected) {
        List<Family> carried = Resources.families(peer);
        List<Subnet> accepted = new ArrayList<>();
        for (IPAddressPool pool : resources.all(IPAddressPool.class)) {
            String cure = cureIfUnheard(pool, peer, selected);
            if (cure != null) {
                remark.accept("%s is not advertised to %s. %s".formatted(Resources.title(pool), router, cure));
                continue;
            }
            List<Subnet> prefixes = PoolAddresses.prefixes(pool, resources.all(L2Advertisement.class), lan)
                    .toList();
            prefixes.stream()
                    .filter(prefix -> carried.contains(prefix.address().family()))
                    .forEach(accepted::add);
            if (carried.contains(Family.IPv6) && !pool.getSpec().ipv6Suffixes().isEmpty()) {
                remark.accept("%s follows the LAN's IPv6 prefix, so print the router's side again when that changes."
                        .formatted(Resources.title(pool)));
            }
            PoolAddresses.families(pool)
                    .filter(family -> carried.contains(family)
                            && prefixes.stream()
                                    .noneMatch(prefix -> prefix.address().family() == family))
                    .forEach(family -> remark.accept(
                            "The %s addresses of %s are not known yet, so print the router's side again once the pool is ready."
                                    .formatted(family, Resources.title(pool))));
        }
        resources
                .familiesLeftOut(peer)
                .forEach(family -> remark.accept(
                        "%s carries no %s. Unless that router also has a BGPPeer at an %2$s address, set dualStackAddressFamily: true."
                                .formatted(Resources.title(peer), family)));
        return accepted.stream().distinct().toList();
    }

    private @Nullable String cureIfUnheard(IPAddressPool pool, BGPPeer peer, List<LanSurvey.Member> selected) {
        List<BGPAdvertisement> ofPool = resources.advertisements(pool);
        if (ofPool.isEmpty()) {
            return Resources.isAnnounced(pool)
                    ? "If it should be, name it in the ipAddressPools of a BGPAdvertisement."
                    : "It has announce: false.";
        }
        List<BGPAdvertisement> toPeer = resources.advertisements(pool, peer);
        if (toPeer.isEmpty()) {
            return "If it should be, add %s to the peers of %s."
                    .formatted(Text.quote(Resources.name(peer)), Resources.title(ofPool.getFirst()));
        }
        boolean fromAnyNode = selected.isEmpty()
                || toPeer.stream()
                        .anyMatch(each -> selected.stream()
                                .anyMatch(node -> Selector.allows(each.getSpec().nodeSelectors(), node.labels())));
        return fromAnyNode
                ? null
                : "The nodeSelectors of %s match none of the nodes that peer with it."
                        .formatted(Resources.title(toPeer.getFirst()));
    }
}
