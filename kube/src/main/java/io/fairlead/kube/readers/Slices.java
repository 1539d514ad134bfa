package io.fairlead.kube.readers;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fairlead.cluster.facts.Endpoints;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.balancing.Backend;
import io.fairlead.model.text.Text;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads EndpointSlices. */
public final class Slices {
    private Slices() {}

    /** The namespace/name of the slice's Service. */
    public static String serviceOf(EndpointSlice slice) {
        return slice.getMetadata().getNamespace() + "/"
                + slice.getMetadata().getLabels().get(SliceEntry.SERVICE_LABEL);
    }

    /** The nodes of its pods that serve. The slice must have IP addresses, and not host names. */
    public static Endpoints endpoints(EndpointSlice slice) {
        List<String> ready = new ArrayList<>();
        List<String> draining = new ArrayList<>();
        SliceEntry.at(slice, 0)
                .filter(entry -> entry.serving() && !entry.node().isEmpty())
                .forEach(entry -> (entry.terminating() ? draining : ready).add(entry.node()));
        return new Endpoints(Family.valueOf(slice.getAddressType()), List.copyOf(ready), List.copyOf(draining));
    }

    /** The pods that can serve a Service's port, in order of name. A slice's port is already the pod's own number. */
    public static List<Backend> backends(Collection<EndpointSlice> slices, @Nullable String portName) {
        return serving(slices.stream()
                        .flatMap(SliceEntry::of)
                        .filter(entry -> entry.portName().equals(requireNonNullElse(portName, ""))))
                .distinct()
                .sorted(Comparator.comparing(Backend::pod))
                .toList();
    }

    /** The slice's endpoints that are ready, or are terminating and still serve. */
    public static List<Backend> serving(EndpointSlice slice, int port) {
        return serving(SliceEntry.at(slice, port)).toList();
    }

    private static Stream<Backend> serving(Stream<SliceEntry> entries) {
        return entries.filter(SliceEntry::serving)
                .map(entry -> new Backend(
                        Text.oneLine(entry.name(), 253),
                        entry.node(),
                        new InetSocketAddress(entry.address().toInetAddress(), entry.port()),
                        entry.terminating()));
    }

    public static Stream<InetAddress> addresses(EndpointSlice slice) {
        return SliceEntry.at(slice, 0).map(entry -> entry.address().toInetAddress());
    }
}
