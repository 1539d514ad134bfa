package io.fairlead.operator.dhcp;

import io.fairlead.api.v1beta1.DHCPLease;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Deletes the surveys that an interrupted fairlead init has left behind. A survey is a DHCPLease with no owner, which only
 * asks a node which DHCP servers answer it.
 */
public final class DhcpSurveyReconciler {
    private static final Duration LONGEST = Duration.ofMinutes(1);

    private final Map<String, Instant> seenAtByName = new ConcurrentHashMap<>();
    private final InstantSource clock;
    private final Consumer<String> delete;

    /** {@code delete} takes a DHCPLease's name. */
    public DhcpSurveyReconciler(InstantSource clock, Consumer<String> delete) {
        this.clock = clock;
        this.delete = delete;
    }

    /** Takes a survey for itself, and hands any other DHCPLease to {@code leases}. */
    public void changed(DHCPLease resource, Consumer<DHCPLease> leases) {
        if (resource.getSpec().owner() == null) {
            seenAtByName.putIfAbsent(resource.getMetadata().getName(), clock.instant());
        } else {
            leases.accept(resource);
        }
    }

    public void deleted(DHCPLease resource) {
        seenAtByName.remove(resource.getMetadata().getName());
    }

    public void deleteLeftovers() {
        Instant now = clock.instant();
        seenAtByName.forEach((name, seenAt) -> {
            // Its time starts again, so that one which cannot be deleted holds up no other at the next try.
            if (seenAt.plus(LONGEST).isBefore(now) && seenAtByName.replace(name, seenAt, now)) {
                delete.accept(name);
            }
        });
    }
}
