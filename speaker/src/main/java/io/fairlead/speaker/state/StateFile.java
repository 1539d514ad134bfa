package io.fairlead.speaker.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.api.v1beta1.NodeInterface;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.kube.readers.Json;
import io.fairlead.kube.state.JsonFile;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import io.fairlead.model.text.Text;
import io.fairlead.speaker.l2.Assignment;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the {@link SavedState} as one entry of JSON a line, so that damage to one entry loses no other. */
public final class StateFile {
    private static final Logger LOG = LoggerFactory.getLogger(StateFile.class);

    /** One line, which has one of these. */
    private record Entry(
            @Nullable SavedClaim claim,
            @Nullable SavedLease lease,
            @Nullable Partner partner,
            @Nullable SpeakerSpec orders,
            @Nullable Seen witnessed,
            @Nullable Map<String, String> passwords) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    private record SavedClaim(
            String address,
            Placement placement,
            boolean conflictCheck,
            @Nullable ClaimStatus status,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean routedOnly,
            @Nullable ClaimRoutes routes) {
        static SavedClaim of(KnownClaim known) {
            Assignment claim = known.assignment();
            return new SavedClaim(
                    claim.address().toString(),
                    claim.placement(),
                    claim.conflictCheck(),
                    claim.status() == null ? null : claim.status().withConditions(List.of()),
                    claim.routedOnly(),
                    known.routes());
        }

        KnownClaim checked() {
            placement.announcers(status).inOrder().forEach(Objects::requireNonNull);
            if (routes != null) {
                routes.routes().forEach(Objects::requireNonNull);
            }
            return new KnownClaim(
                    new Assignment(Ip.parse(address), placement, conflictCheck, status, routedOnly),
                    routes,
                    null,
                    null);
        }
    }

    private record SavedLease(
            String name,
            String uid,
            DhcpLeaseSpec spec,
            @Nullable DhcpLeaseStatus status) {}

    private record Partner(String node, List<NodeInterface> interfaces) {}

    private record Seen(List<String> partners, boolean serviceProxy) {}

    private final Path path;

    public StateFile(Path folder) {
        path = folder.resolve("state.jsonl");
    }

    public boolean exists() {
        return Files.exists(path);
    }

    /** Returns all that can be read of the file, which is nothing if there is none. */
    public SavedState read() {
        if (!exists()) {
            return SavedState.NONE;
        }
        try (BufferedReader in = new BufferedReader(new InputStreamReader(Files.newInputStream(path), UTF_8))) {
            return parse(in.lines());
        } catch (IOException | UncheckedIOException unreadable) {
            LOG.warn("Cannot read {}, and will start without it: {}", path, Text.cause(unreadable));
            return SavedState.NONE;
        }
    }

    /** Returns the state that such lines hold, less the entries that are damaged. */
    public SavedState parse(Stream<String> lines) {
        Reading reading = new Reading();
        long damaged = lines.filter(line -> !reading.add(line)).count();
        if (damaged > 0) {
            // The cause is left out, since it could quote a password.
            LOG.warn("Cannot read {} of the entries for {}, and will start without them", damaged, path);
        }
        return new SavedState(
                reading.claims, reading.leases, reading.partners, reading.orders, reading.witnessed, reading.passwords);
    }

    private static final class Reading {
        final List<KnownClaim> claims = new ArrayList<>();
        final Map<String, KnownLease> leases = new TreeMap<>();
        final Map<String, List<NodeInterface>> partners = new TreeMap<>();
        SpeakerSpec orders = SavedState.NONE.orders();
        SavedState.Witnessed witnessed = SavedState.NONE.witnessed();
        Map<String, String> passwords = Map.of();

        /** Returns whether the line could be read. */
        boolean add(String line) {
            try {
                add(Json.MAPPER.readValue(line, Entry.class));
                return true;
            } catch (IOException | RuntimeException damaged) {
                return false;
            }
        }

        private void add(Entry entry) {
            if (entry.claim != null) {
                claims.add(entry.claim.checked());
            } else if (entry.lease != null) {
                SavedLease lease = entry.lease;
                leases.put(
                        lease.name,
                        new KnownLease(requireNonNull(lease.uid), requireNonNull(lease.spec), lease.status, null));
            } else if (entry.partner != null) {
                // This throws now for a missing field, which would otherwise keep every duty from beginning.
                var _ = NodeInterface.links(entry.partner.interfaces);
                partners.put(entry.partner.node, entry.partner.interfaces);
            } else if (entry.orders != null) {
                entry.orders.peers().forEach(peer -> requireNonNull(peer.name()));
                entry.orders.advertisements().forEach(terms -> requireNonNull(terms.name()));
                orders = entry.orders;
            } else if (entry.witnessed != null) {
                witnessed = new SavedState.Witnessed(
                        entry.witnessed.partners.stream().map(Mac::parse).collect(toSet()),
                        entry.witnessed.serviceProxy);
            } else {
                passwords = Map.copyOf(requireNonNull(entry.passwords));
            }
        }
    }

    /** Replaces the file whole. What is small and counts for every address comes first. */
    public void write(SavedState saved) {
        JsonFile.replace(path, out -> {
            List<String> heard = saved.witnessed().partners().stream()
                    .map(Mac::toString)
                    .sorted()
                    .toList();
            write(out, "orders", saved.orders());
            write(out, "passwords", saved.passwordsByPeer());
            write(out, "witnessed", new Seen(heard, saved.witnessed().serviceProxy()));
            for (var partner : saved.partners().entrySet()) {
                write(out, "partner", new Partner(partner.getKey(), partner.getValue()));
            }
            for (var named : saved.leases().entrySet()) {
                KnownLease lease = named.getValue();
                write(out, "lease", new SavedLease(named.getKey(), lease.uid(), lease.spec(), lease.status()));
            }
            for (KnownClaim claim : saved.claims()) {
                write(out, "claim", SavedClaim.of(claim));
            }
        });
    }

    private static void write(OutputStream out, String kind, Object entry) throws IOException {
        out.write(Json.MAPPER.writeValueAsBytes(Map.of(kind, entry)));
        out.write('\n');
    }
}
