package io.fairlead.bgp.session;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import io.fairlead.bgp.message.Attributes;
import io.fairlead.bgp.message.Update;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Remembers what one established session has told its router, and tells it only what has changed. */
final class Advertiser {
    private static final long USUAL_PREFERENCE = 100;

    private final Map<Family, List<Ip>> nextHops;
    private final @Nullable Long pathAs;
    private final boolean largeAs;
    private final Consumer<Update> send;
    private final Map<Subnet, Attributes> told = new HashMap<>();

    private boolean ended;

    /** @param nextHops for each family that the session carries */
    Advertiser(Map<Family, List<Ip>> nextHops, @Nullable Long pathAs, boolean largeAs, Consumer<Update> send) {
        this.nextHops = nextHops;
        this.pathAs = pathAs;
        this.largeAs = largeAs;
        this.send = send;
    }

    Set<Family> families() {
        return Set.copyOf(nextHops.keySet());
    }

    int count() {
        return told.size();
    }

    /** New routes go out before old ones are withdrawn, so that replacing a prefix by a wider one leaves no gap. */
    void follow(Routes routes) {

        List<Subnet> changed = routes.byPrefix().keySet().stream()
                .filter(prefix -> nextHops.containsKey(prefix.address().family()))
                .filter(prefix -> !Objects.equals(routes.byPrefix().get(prefix), told.get(prefix)))
                .toList();
        changed.forEach(
                prefix -> told.put(prefix, requireNonNull(routes.byPrefix().get(prefix))));
        nextHops.keySet().forEach(family -> announce(family, changed));
        for (Family family : nextHops.keySet()) {
            List<Subnet> gone = of(family, told.keySet())
                    .filter(prefix -> !routes.byPrefix().containsKey(prefix))
                    .toList();
            if (!gone.isEmpty()) {
                gone.forEach(told::remove);
                send.accept(new Update.Withdraw(family, gone));
            }
        }
        if (routes.complete() && !ended) {
            ended = true;
            nextHops.keySet().forEach(family -> send.accept(new Update.EndOfRoutes(family)));
        }
    }

    /** Announces a family again if its next hop has gone, and the node has another. */
    void addressesAre(LocalEnd local, boolean ipv4ViaIpv6) {
        for (Family family : families()) {
            List<Ip> before = requireNonNull(nextHops.get(family));
            List<Ip> after = local.preferring(before).nextHops(family, ipv4ViaIpv6);
            if (!after.isEmpty() && !after.equals(before)) {
                nextHops.put(family, after);
                repeat(family);
            }
        }
    }

    void repeat(Family family) {
        announce(family, told.keySet());
    }

    private void announce(Family family, Collection<Subnet> prefixes) {
        of(family, prefixes)
                .collect(groupingBy(prefix -> requireNonNull(told.get(prefix))))
                .forEach((attributes, group) -> send.accept(new Update.Announce(
                        family, group, onTheWire(attributes), pathAs, largeAs, requireNonNull(nextHops.get(family)))));
    }

    private static Stream<Subnet> of(Family family, Collection<Subnet> prefixes) {
        return prefixes.stream().filter(prefix -> prefix.address().family() == family);
    }

    private Attributes onTheWire(Attributes wanted) {
        Long preference = pathAs != null ? null : requireNonNullElse(wanted.localPreference(), USUAL_PREFERENCE);
        return new Attributes(preference, wanted.med(), wanted.communities(), wanted.weight(), wanted.padding());
    }
}
