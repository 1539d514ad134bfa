package io.fairlead.cli.init;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fairlead.api.v1beta1.BFDProfile;
import io.fairlead.api.v1beta1.BGPAdvertisement;
import io.fairlead.api.v1beta1.BGPPeer;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.L2Advertisement;
import io.fairlead.model.text.UserError;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Chooses what the cluster lacks to peer with some routers, and derives their side from what it will then have. */
final class BgpProposal {
    private final Resources resources;
    private final PeerProposal peers;
    private final AdvertisementProposal advertisements;
    private final RouterConfig config;

    /** Why a router will not get something that its user may expect. */
    private final List<String> remarks = new ArrayList<>();

    private final List<String> faults = new ArrayList<>();

    BgpProposal(BgpWishes wishes, LanSurvey lan, Resources resources) {
        this.resources = resources;
        peers = new PeerProposal(wishes, lan, resources);
        advertisements = new AdvertisementProposal(wishes.addresses(), peers.peers, lan, resources);
        faults.addAll(peers.faults);
        faults.addAll(advertisements.faults);
        for (BGPPeer peer : peers.added) {
            if (resources.familiesLeftOut(peer).stream()
                    .anyMatch(family -> wishes.routers().stream().noneMatch(router -> router.family() == family))) {
                Resources.carryBothFamilies(peer);
            }
        }
        RouterSideReader reader = new RouterSideReader(lan, resources, wishes.routerAs(), remarks::add);
        List<RouterSide> sides = new ArrayList<>();
        for (BGPPeer peer : peers.peers) {
            try {
                sides.add(reader.read(peer));
            } catch (IllegalArgumentException invalid) {
                String fault = "%s cannot be used: %s.".formatted(Resources.title(peer), invalid.getMessage());
                if (peers.added.contains(peer) || peers.peers.size() == 1) {
                    throw new UserError(fault);
                }
                faults.add(fault);
            }
        }
        config = new RouterConfig(sides);
    }

    /** Remarks become comments, so that all of the output can go to the router. */
    String routerConfig(RouterConfig.Make make) {
        return config.in(make, Stream.concat(faults.stream(), remarks.stream()).toList());
    }

    Draft draft() {
        List<IPAddressPool> pools = resources.proposed(IPAddressPool.class);
        List<HasMetadata> settings = Stream.of(
                        BFDProfile.class, BGPPeer.class, L2Advertisement.class, BGPAdvertisement.class)
                .<HasMetadata>flatMap(kind -> resources.proposed(kind).stream())
                .toList();
        List<String> notes = new ArrayList<>();
        notes.add("\nThe router's side for FRR, which pfSense, OPNsense, VyOS and UniFi run:\n\n"
                + config.in(RouterConfig.Make.frr, List.of()));
        notes.add("The same for BIRD 2:\n\n" + config.in(RouterConfig.Make.bird, List.of()));
        notes.add(
                "The router accepts only these nodes and these addresses. After adding a node or a pool, get its side again with --router-config.");
        notes.addAll(advertisements.notes);
        if (!peers.added.isEmpty()) {
            notes.add(
                    "Warning: a client on the nodes' own subnet sends through the router, but gets its replies straight from the node. A stateful router, such as pfSense or OPNsense, sees half of each such connection and soon drops it. Put the nodes on a subnet of their own, or let that traffic bypass the firewall's state.");
        }
        notes.addAll(remarks);
        if (pools.isEmpty() && settings.isEmpty() && faults.isEmpty()) {
            notes.add("The cluster has these peers already, so there is nothing to add.");
        }
        return new Draft(pools, settings, notes, faults);
    }
}
