package io.fairlead.cli.explain;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.api.v1beta1.ProbeStatus;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.kube.readers.Json;
import io.fairlead.model.addresses.Ip;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.util.List;

/** Has another core see to things whose first use is slow, in the order in which they will be needed. */
public final class WarmUp {
    private WarmUp() {}

    /** Takes whether the whole installation will be read, or else one Service and its probe. */
    public static void start(boolean whole) {
        Thread.ofPlatform().daemon().start(() -> {
            prepareHandshake();
            (whole
                            ? List.of(Speaker.class, Node.class, AddressClaim.class, Service.class, EndpointSlice.class)
                            : List.of(
                                    Service.class,
                                    EndpointSlice.class,
                                    Speaker.class,
                                    AddressClaim.class,
                                    ProbeStatus.class))
                    .forEach(Json.MAPPER::readerFor);
            var _ = Ip.tryParse("192.0.2.1");
        });
    }

    /** The JDK works out a table for P-256 before its first TLS handshake. */
    private static void prepareHandshake() {
        try {
            KeyPairGenerator keys = KeyPairGenerator.getInstance("EC");
            keys.initialize(256);
            keys.generateKeyPair();
        } catch (GeneralSecurityException unavailable) {
            // Then the handshake has no use for it either.
        }
    }
}
