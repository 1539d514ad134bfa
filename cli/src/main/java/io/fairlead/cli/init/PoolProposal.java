package io.fairlead.cli.init;

import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a few addresses near the top of the nodes' subnet, for each family that they have.
 *
 * @param interfaces the addresses of the nodes' interfaces, as far as speakers have reported them
 * @param services the addresses that Services already have
 * @param kindCluster the cluster's name, if kind runs it
 */
record PoolProposal(
        List<Ip> nodes,
        List<Subnet> interfaces,
        List<Ip> services,
        @Nullable String kindCluster) {
    private static final int SIZE = 11;

    /** Routers and switches like the last few addresses. In a /24 this leaves .240 to .250. */
    private static final int TOP_MARGIN = 5;

    /** IPv6 reserves the top of a subnet for anycast, and addresses among the first 65,536 are short to type. */
    private static final int IPV6_HOST_BITS = 16;

    /** How far apart the ranges of two kind clusters are, at least. */
    private static final int STRIDE = 16;

    Draft propose() {
        List<String> ranges = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        for (Family family : Family.values()) {
            Subnet subnet = busiestSubnet(family).orElse(null);
            if (subnet != null) {
                Optional<AddressRange> free = freeRange(subnet);
                free.map(AddressRange::toString).ifPresent(ranges::add);
                notes.add(free.map(range -> reasonFor(range, subnet))
                        .orElse("The nodes' subnet " + subnet + " has no room for a pool."));
            }
        }
        if (ranges.isEmpty()) {
            String cause = nodes.isEmpty() ? "No node has an InternalIP" : "No free range was found";
            return Draft.EMPTY.with(
                    notes,
                    List.of(cause + ". Write a pool of addresses that reach the nodes; examples/pools has some. "
                            + NodePoolProposal.OFFER));
        }
        notes.add(
                kindCluster != null
                        ? "All kind clusters share one network, so the range depends on this cluster's name. Check that no other cluster's pool has it."
                        : "If the nodes are on your LAN, and not on a private network such as minikube's, check that the range is outside your router's DHCP range. The cluster cannot see it, and the router could give the same addresses to other devices.");
        IPAddressPool pool = Draft.named("default", new IPAddressPool(), PoolSpec.of(ranges));
        return new Draft(List.of(pool), List.of(), notes, List.of());
    }

    private Optional<Subnet> busiestSubnet(Family family) {
        return nodes.stream()
                .filter(node -> node.family() == family)
                .sorted()
                .map(this::subnetOf)
                .max(Comparator.comparingLong(this::nodesIn));
    }

    /** As a speaker has reported it, or else a guess. */
    Subnet subnetOf(Ip node) {
        Subnet subnet = interfaces.stream()
                .filter(each -> each.address().equals(node))
                .findFirst()
                // A node without a speaker, such as a tainted one, is in its neighbour's subnet.
                .or(() -> interfaces.stream()
                        .filter(each -> each.contains(node) && nodes.contains(each.address()))
                        .findFirst())
                .orElse(guessedSubnet(node));
        return subnet.network();
    }

    static Subnet guessedSubnet(Ip node) {
        return new Subnet(node, node.family() == Family.IPv4 ? 24 : 64).network();
    }

    private long nodesIn(Subnet subnet) {
        return nodes.stream().filter(subnet::contains).count();
    }

    private Optional<AddressRange> freeRange(Subnet subnet) {
        int hostBits = subnet.address().family() == Family.IPv6
                ? Math.min(subnet.hostBits(), IPV6_HOST_BITS)
                : subnet.hostBits();
        long size = Math.min(SIZE, (1L << hostBits) / 4);
        List<Ip> taken = new ArrayList<>(nodes);
        taken.addAll(services);
        interfaces.forEach(own -> taken.add(own.address()));
        // The subnet's own address and the next, usually the gateway's, are never proposed.
        long top = (1L << hostBits) - 1 - TOP_MARGIN - distanceFromTop(1L << hostBits);
        for (long last = top; size > 0 && last > size; last--) {
            AddressRange range = new AddressRange(
                    subnet.address().plus(last - size + 1), subnet.address().plus(last));
            if (taken.stream().noneMatch(range::contains)) {
                return Optional.of(range);
            }
        }
        return Optional.empty();
    }

    /** kind's default cluster has the top of the subnet, and each other name a place of its own in the upper half. */
    private long distanceFromTop(long addresses) {
        long otherPlaces = addresses / 2 / STRIDE - 1;
        return kindCluster == null || kindCluster.equals("kind") || otherPlaces < 1
                ? 0
                : STRIDE * (1 + Math.floorMod(kindCluster.hashCode(), otherPlaces));
    }

    private String reasonFor(AddressRange range, Subnet subnet) {
        boolean reported =
                interfaces.stream().anyMatch(each -> subnet.contains(each.address()) && nodes.contains(each.address()));
        long ofFamily =
                nodes.stream().filter(node -> node.family() == range.family()).count();
        return "%s: %d of %d nodes are in %s%s. DHCP servers and Docker usually start from low addresses, and no node or Service has one of these."
                .formatted(
                        range,
                        nodesIn(subnet),
                        ofFamily,
                        subnet,
                        reported ? "" : " (a guessed prefix, since no speaker has reported it yet)");
    }
}
