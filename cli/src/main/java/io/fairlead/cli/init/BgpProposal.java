package io.fairlead.cli.init;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fairlead.api.v1beta1.BFDProfile;
import io.fairlead.api.v1beta1.BGPAdvertisement;
import io.fairlead.api.v1beta1.BGPPeer;
import io.fairlead.api.v1beta1.BfdSpec;
import io.fairlead.api.v1beta1.BgpAdvertisementSpec;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.PeerSpec;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.kube.readers.Json;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.text.UserError;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Chooses the resources with which the nodes peer with one router, and the router's side to match. */
final class BgpProposal {
    private static final String NAME = "router";
    private static final String POOL = "routed";

    /** Private ranges that few networks use. */
    private static final List<Subnet> CANDIDATES = Stream.of(
                    "10.254.254.0/24", "172.31.254.0/24", "192.168.254.0/24", "fd46:4169:726c::/112")
            .map(Subnet::parse)
            .toList();

    /**
     * What the user asked for.
     *
     * @param bfdMs 0 for no BFD
     * @param addresses the entries of a new pool; if empty, the pools that exist are advertised, or one is proposed
     */
    record Wishes(Ip router, long routerAs, long nodesAs, int bfdMs, int bfdMisses, List<String> addresses) {}

    private final Wishes wishes;
    private final LanSurvey lan;
    private final List<Ip> neighbours;
    private final List<String> newPool;

    BgpProposal(Wishes wishes, LanSurvey lan) {
        this.wishes = wishes;
        this.lan = lan;
        Ip router = wishes.router;
        // Where the router is on a second network, the nodes connect from their addresses there.
        List<Ip> beside = lan.interfaces().stream()
                .filter(own -> own.hostBits() > 0 && own.contains(router))
                .map(Subnet::address)
                .toList();
        boolean onSecondNetwork = !beside.isEmpty() && beside.stream().noneMatch(lan.nodes()::contains);
        neighbours = (onSecondNetwork ? beside : lan.nodes())
                .stream()
                        .filter(node -> node.family() == router.family())
                        .distinct()
                        .sorted()
                        .toList();
        if (neighbours.isEmpty()) {
            throw new UserError("No node has an %s address to connect to %s from.".formatted(router.family(), router));
        }
        if (neighbours.contains(router)) {
            throw new UserError(router + " is a node's address. Give the router's.");
        }
        newPool = !wishes.addresses.isEmpty() || !lan.pools().isEmpty() ? wishes.addresses : freeRanges();
    }

    private List<String> freeRanges() {
        List<AddressRange> taken = Stream.of(
                        lan.interfaces().stream().map(Subnet::range),
                        lan.inner().stream().map(Subnet::range),
                        Stream.concat(lan.nodes().stream(), lan.services().stream())
                                .map(AddressRange::of))
                .flatMap(Function.identity())
                .toList();
        return lan.nodes().stream()
                .map(Ip::family)
                .distinct()
                .sorted()
                .map(family -> CANDIDATES.stream()
                        .filter(candidate -> candidate.address().family() == family
                                && taken.stream().noneMatch(candidate.range()::overlaps))
                        .findFirst()
                        .orElseThrow(() -> new UserError("Found no free range for a pool. Give one with --addresses."))
                        .toString())
                .toList();
    }

    private List<AddressRange> advertised() {
        Stream<String> entries =
                newPool.isEmpty() ? lan.pools().values().stream().flatMap(List::stream) : newPool.stream();
        return entries.flatMap(entry -> {
                    try {
                        return Stream.of(AddressRange.parse(entry));
                    } catch (IllegalArgumentException toldInItsPoolsStatus) {
                        return Stream.empty();
                    }
                })
                .toList();
    }

    /** Without a speaker's report it is taken to be near. */
    private boolean isFar() {
        return !lan.interfaces().isEmpty() && lan.interfaces().stream().noneMatch(own -> own.contains(wishes.router));
    }

    RouterConfig routerConfig() {
        return new RouterConfig(
                wishes.router,
                wishes.routerAs,
                wishes.nodesAs,
                neighbours,
                advertised(),
                wishes.bfdMs,
                wishes.bfdMisses,
                isFar());
    }

    Draft draft() {
        boolean bfd = wishes.bfdMs > 0;
        boolean otherFamily = advertised().stream().anyMatch(range -> range.family() != wishes.router.family());
        ObjectNode peer = Json.MAPPER
                .createObjectNode()
                .put("myASN", wishes.nodesAs)
                .put("peerASN", wishes.routerAs)
                .put("peerAddress", wishes.router.toString())
                .put("bfdProfile", bfd ? NAME : null)
                .put("ebgpMultiHop", isFar() ? Boolean.TRUE : null)
                .put("dualStackAddressFamily", otherFamily ? Boolean.TRUE : null);
        List<HasMetadata> settings = new ArrayList<>();
        if (bfd) {
            settings.add(Draft.named(
                    NAME, new BFDProfile(), new BfdSpec(wishes.bfdMs, wishes.bfdMs, wishes.bfdMisses, null, null)));
        }
        settings.add(Draft.named(NAME, new BGPPeer(), Json.as(peer, PeerSpec.class)));
        settings.add(Draft.named(
                NAME,
                new BGPAdvertisement(),
                BgpAdvertisementSpec.of(
                        newPool.isEmpty() ? List.copyOf(lan.pools().keySet()) : List.of(POOL),
                        BgpAdvertisementSpec.Mode.ECMP)));
        List<IPAddressPool> pools = newPool.isEmpty()
                ? List.of()
                : List.of(Draft.named(
                        POOL, new IPAddressPool(), new PoolSpec(newPool, null, true, null, null, null, null)));
        return new Draft(pools, settings, notes(), List.of());
    }

    private List<String> notes() {
        List<String> notes = new ArrayList<>();
        notes.add("\nThe router's side for FRR, which pfSense, OPNsense, VyOS and UniFi run:\n\n"
                + routerConfig().in(RouterConfig.Make.frr));
        notes.add("The same for BIRD 2:\n\n" + routerConfig().in(RouterConfig.Make.bird));
        notes.add(
                "The router accepts only these nodes and these addresses. After adding a node or a pool, get its side again with --router-config.");
        if (wishes.addresses.isEmpty() && !newPool.isEmpty()) {
            notes.add("Check that your network uses %s nowhere else, or choose a range with --addresses."
                    .formatted(String.join(" and ", newPool)));
        }
        notes.add(
                "Warning: a client on the nodes' own subnet sends through the router, but gets its replies straight from the node. A stateful router, such as pfSense or OPNsense, sees half of each such connection and soon drops it. Put the nodes on a subnet of their own, or let that traffic bypass the firewall's state.");
        return notes;
    }
}
