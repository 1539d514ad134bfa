package io.fairlead.cli.init;

import io.fairlead.api.v1beta1.BGPAdvertisement;
import io.fairlead.api.v1beta1.BGPPeer;
import io.fairlead.api.v1beta1.BgpAdvertisementSpec;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.L2Advertisement;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.text.UserError;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Proposes the pool and the advertisement that some peers lack. Once the cluster has an advertisement, only addresses that
 * the user names are added to what is advertised.
 */
final class AdvertisementProposal {
    private static final String POOL = "routed";

    /** Private ranges that few networks use. */
    private static final List<Subnet> CANDIDATES = Stream.of(
                    "10.254.254.0/24", "172.31.254.0/24", "192.168.254.0/24", "fd46:4169:726c::/112")
            .map(Subnet::parse)
            .toList();

    final List<String> notes = new ArrayList<>();
    final List<String> faults = new ArrayList<>();

    private final LanSurvey lan;
    private final Resources resources;

    AdvertisementProposal(List<String> addresses, List<BGPPeer> peers, LanSurvey lan, Resources resources) {
        this.lan = lan;
        this.resources = resources;
        List<IPAddressPool> pools = resources.all(IPAddressPool.class).stream()
                .filter(pool -> pool.getSpec().nodeAddresses() == null)
                .toList();
        if (!addresses.isEmpty()) {
            advertise(poolsWith(addresses), peers);
        } else if (pools.isEmpty()) {
            List<String> free = freeRanges();
            notes.add("Check that your network uses %s nowhere else, or choose a range with --addresses."
                    .formatted(String.join(" and ", free)));
            advertise(List.of(newPool(free)), peers);
        } else if (resources.all(BGPAdvertisement.class).isEmpty()) {
            advertise(pools, peers);
        }
    }

    private List<IPAddressPool> poolsWith(List<String> entries) {
        List<IPAddressPool> pools = new ArrayList<>();
        List<String> fresh = new ArrayList<>();
        for (String entry : entries) {
            AddressRange range = AddressRange.parse(entry);
            IPAddressPool touched = resources.all(IPAddressPool.class).stream()
                    .filter(pool -> PoolAddresses.fixed(pool).anyMatch(range::overlaps))
                    .findFirst()
                    .orElse(null);
            if (touched == null) {
                fresh.add(entry);
            } else if (PoolAddresses.fixed(touched).anyMatch(own -> own.contains(range))) {
                pools.add(touched);
            } else {
                faults.add(
                        "%s is left out, because a part of it belongs to %s. Edit that pool, or give other addresses."
                                .formatted(entry, Resources.title(touched)));
            }
        }
        if (!fresh.isEmpty()) {
            pools.add(newPool(fresh));
        }
        return pools;
    }

    private IPAddressPool newPool(List<String> entries) {
        return resources.proposeNew(POOL, new IPAddressPool(), PoolSpec.avoidingBuggyIps(entries));
    }

    private void advertise(List<IPAddressPool> pools, List<BGPPeer> peers) {
        List<IPAddressPool> unheard = pools.stream()
                .filter(pool -> Resources.isAnnounced(pool) && peers.stream().anyMatch(peer -> isDeaf(peer, pool)))
                .toList();
        if (unheard.isEmpty()) {
            return;
        }
        keepAnswering(unheard);
        List<String> hearers = peers.stream()
                .filter(peer -> unheard.stream().anyMatch(pool -> isDeaf(peer, pool)))
                .map(Resources::name)
                .toList();
        BgpAdvertisementSpec spec = BgpAdvertisementSpec.of(
                unheard.stream().map(Resources::name).distinct().toList(), BgpAdvertisementSpec.Mode.ECMP);
        BGPAdvertisement advertisement = resources.proposeNew(PeerProposal.NAME, new BGPAdvertisement(), spec);
        // With no names it reaches every peer, so also a router that is added later.
        if (hearers.size() != resources.all(BGPPeer.class).size()) {
            Resources.setField(advertisement, "peers", hearers);
        }
    }

    /** A pool's first BGPAdvertisement would end ARP and NDP outside the nodes' subnets, which clients may depend on. */
    private void keepAnswering(List<IPAddressPool> pools) {
        List<Ip> outside = lan.services().stream()
                .filter(address -> lan.links().noneMatch(link -> link.reaches(address)))
                .toList();
        List<String> inUse = pools.stream()
                .filter(pool -> !resources.proposed(IPAddressPool.class).contains(pool)
                        && resources.advertisements(pool).isEmpty()
                        && resources.all(L2Advertisement.class).stream().noneMatch(each -> Draft.selects(each, pool))
                        && PoolAddresses.fixed(pool)
                                .anyMatch(range -> outside.stream().anyMatch(range::contains)))
                .map(Resources::name)
                .distinct()
                .toList();
        if (!inUse.isEmpty()) {
            L2Advertisement kept = resources.proposeNew(
                    "answered",
                    new L2Advertisement(),
                    BgpAdvertisementSpec.of(inUse, null).selection());
            notes.add(
                    "%s keeps ARP and NDP on for addresses that are in use. Delete it if all their clients are behind the router."
                            .formatted(Resources.title(kept)));
        }
    }

    private boolean isDeaf(BGPPeer peer, IPAddressPool pool) {
        return resources.advertisements(pool, peer).isEmpty();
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
}
