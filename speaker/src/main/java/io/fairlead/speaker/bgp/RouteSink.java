package io.fairlead.speaker.bgp;

import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.model.addresses.Ip;
import org.jspecify.annotations.Nullable;

/** Where news of this node's part in BGP goes. */
public interface RouteSink {
    void setOrders(SpeakerSpec orders);

    /** Null for an address that has gone, or that BGP has no part in. */
    void setRoutes(Ip address, @Nullable RoutedAddress routed);

    /** Until this, news only piles up. {@code fromFile} says that the API server has not answered. */
    void begin(boolean fromFile);

    /** The API server's claims have all been told. */
    void caughtUp();
}
