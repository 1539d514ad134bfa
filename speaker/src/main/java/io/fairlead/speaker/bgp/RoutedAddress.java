package io.fairlead.speaker.bgp;

import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.claim.Announcers;
import org.jspecify.annotations.Nullable;

/** A claim that BGP advertises, as far as a speaker needs it. */
public record RoutedAddress(Ip address, ClaimRoutes routes, Announcers announcers) {
    /** As it is once this node has said that it holds the address, which the API server may not know yet. */
    public RoutedAddress afterReport(@Nullable ClaimStatus report) {
        return report == null || report.state() != ClaimStatus.State.Announced || announcers.holder() == null
                ? this
                : new RoutedAddress(address, routes, announcers.afterReport(report.node(), report.term()));
    }

    public boolean isAdvertisedBy(String node, SpeakerSpec orders) {
        return routes.peersOf(node, orders, announcers).findAny().isPresent();
    }
}
