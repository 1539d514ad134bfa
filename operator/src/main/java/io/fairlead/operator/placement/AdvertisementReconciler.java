package io.fairlead.operator.placement;

import static java.util.stream.Collectors.toMap;

import io.fairlead.api.checks.AdvertisementMistakes;
import io.fairlead.api.client.EventRecorder;
import io.fairlead.api.v1beta1.L2Advertisement;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.operator.pools.Pool;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Warns of L2Advertisements that select nothing. A slip must last from one call to the next, since pools may be on their way. */
public final class AdvertisementReconciler {
    private record Slip(String uid, String message) {}

    private final EventRecorder events;
    private Map<Slip, Instant> due = Map.of();

    public AdvertisementReconciler(EventRecorder events) {
        this.events = events;
    }

    public void reconcile(List<L2Advertisement> advertisements, ClusterView view) {
        AdvertisementMistakes slips = new AdvertisementMistakes(
                view.pools().all().stream().collect(toMap(Pool::name, Pool::labels)),
                view.speakersStarting()
                        ? List.of()
                        : view.topology().nodes().values().stream()
                                .map(NodeFacts::labels)
                                .toList());
        Instant now = Instant.now();
        Map<Slip, Instant> next = new HashMap<>();
        for (L2Advertisement advertisement : advertisements) {
            slips.in(advertisement.getSpec()).ifPresent(message -> {
                Slip slip = new Slip(advertisement.getMetadata().getUid(), message);
                Instant when = due.getOrDefault(slip, now);
                if (now.isAfter(when)) {
                    events.record(advertisement, true, AdvertisementMistakes.REASON, message);
                    when = now.plus(EventRecorder.RENEWAL);
                }
                next.put(slip, when);
            });
        }
        due = next;
    }
}
