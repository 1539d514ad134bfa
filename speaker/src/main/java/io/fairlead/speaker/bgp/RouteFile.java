package io.fairlead.speaker.bgp;

import static java.util.Objects.requireNonNull;

import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.kube.state.JsonFile;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.claim.Announcers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The node's part in BGP as it last was, so that a speaker can advertise again while the API server is away. */
final class RouteFile {
    private record Address(String address, ClaimRoutes routes, Announcers announcers) {}

    private record Content(SpeakerSpec orders, List<Address> addresses, Map<String, String> passwords) {}

    /** @param passwords by peer */
    record Saved(SpeakerSpec orders, List<RoutedAddress> addresses, Map<String, String> passwords) {}

    private final JsonFile<Content> file;

    RouteFile(Path folder) {
        file = new JsonFile<>(folder.resolve("routes.json"), Content.class);
    }

    Optional<Saved> read() {
        return file.read(content -> new Saved(
                requireNonNull(content.orders),
                content.addresses.stream()
                        .map(each -> new RoutedAddress(
                                Ip.parse(each.address), requireNonNull(each.routes), requireNonNull(each.announcers)))
                        .toList(),
                Map.copyOf(content.passwords)));
    }

    void write(Saved saved) {
        file.write(new Content(
                saved.orders,
                saved.addresses.stream()
                        .map(each -> new Address(each.address().toString(), each.routes(), each.announcers()))
                        .toList(),
                saved.passwords));
    }
}
