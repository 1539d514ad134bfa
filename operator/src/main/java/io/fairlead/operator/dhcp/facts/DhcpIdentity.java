package io.fairlead.operator.dhcp.facts;

import io.fairlead.model.addresses.InventedMac;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a lease's MAC and default name derive from. It is chosen when the lease is made, and stored with it.
 *
 * @param text NAMESPACE/NAME for a Service, or NAMESPACE/key:KEY for all that share a key
 */
public record DhcpIdentity(String text) {
    private static final String KEY = "key:";
    private static final String EVERY_NAMESPACE = "*";

    /** The best first. The later ones are for a key that has several leases, as its Services' ports or requests may demand. */
    public static List<DhcpIdentity> candidates(
            String service, @Nullable String sharingKey, @Nullable Ip wish, boolean acrossNamespaces) {
        String scope = acrossNamespaces ? EVERY_NAMESPACE : service.substring(0, service.indexOf('/'));
        Stream<String> shared = Stream.ofNullable(sharingKey)
                .map(key -> scope + "/" + KEY + key)
                .flatMap(plain ->
                        Stream.concat(Stream.of(plain), Stream.ofNullable(wish).map(address -> plain + "@" + address)));
        return Stream.concat(shared, Stream.of(service)).map(DhcpIdentity::new).toList();
    }

    public Mac macIn(String clusterId) {
        return InventedMac.of(clusterId, text);
    }

    /** NAME-NAMESPACE or KEY-NAMESPACE, with any characters that a key may have. */
    String words() {
        String scope = text.substring(0, Math.max(0, text.indexOf('/')));
        String name = text.substring(text.indexOf('/') + 1);
        return (name.startsWith(KEY) ? name.substring(KEY.length()) : name) + "-"
                + (scope.equals(EVERY_NAMESPACE) ? "shared" : scope);
    }
}
