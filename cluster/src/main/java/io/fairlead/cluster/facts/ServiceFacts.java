package io.fairlead.cluster.facts;

import io.fairlead.model.addresses.Ip;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the ledger needs to know about any Service, Fairlead's or not.
 *
 * @param key namespace/name
 * @param served whether it is a LoadBalancer that takes its address from the pools
 * @param addresses those in its status
 * @param pin the node that its user wants them on
 */
public record ServiceFacts(
        String key,
        String uid,
        String version,
        boolean served,
        Map<String, String> labels,
        List<Ip> addresses,
        @Nullable String pin) {
    public String namespace() {
        return key.substring(0, key.indexOf('/'));
    }

    /**
     * The Service whose pin holds for an address that these share. A move breaks every sharer's connections, so one that
     * has joined from another namespace has no say.
     */
    public static Optional<ServiceFacts> pinning(List<ServiceFacts> bySeniority) {
        return bySeniority.stream()
                .filter(service -> service.pin != null
                        && service.namespace().equals(bySeniority.getFirst().namespace()))
                .findFirst();
    }

    public static @Nullable String commonPin(List<ServiceFacts> bySeniority) {
        return pinning(bySeniority).map(ServiceFacts::pin).orElse(null);
    }
}
