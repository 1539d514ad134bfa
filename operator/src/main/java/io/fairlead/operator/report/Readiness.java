package io.fairlead.operator.report;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.CustomResource;
import io.fairlead.api.Finding;
import io.fairlead.api.client.EventRecorder;
import io.fairlead.api.v1beta1.StatusCondition;
import io.fairlead.kube.client.Writes;
import io.fairlead.operator.provider.ProviderContext;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes the status of objects that have one condition, and tells what changed in the log and as an Event. Not thread-safe. */
public final class Readiness {
    private static final Logger LOG = LoggerFactory.getLogger(Readiness.class);

    private record Told(String uid, @Nullable Long generation, String gist) {}

    private final ProviderContext context;
    private final Function<Finding, String> gist;
    private final Map<Told, Instant> warnedAt = new HashMap<>();

    /** Warnings with the same gist are told once, until the object is edited or has been fine. */
    public Readiness(ProviderContext context, Function<Finding, String> gist) {
        this.context = context;
        this.gist = gist;
    }

    /** Writes nothing if the status is as it should be. A warning is told again before its Event expires. */
    public <S> void publish(
            CustomResource<?, S> resource,
            Finding ready,
            Function<S, List<StatusCondition>> conditionsOf,
            Function<List<StatusCondition>, S> withConditions) {
        Instant now = Instant.now();
        List<StatusCondition> before =
                resource.getStatus() == null ? List.of() : conditionsOf.apply(resource.getStatus());
        List<StatusCondition> conditions = List.of(StatusCondition.of(ready, before, now));
        S status = withConditions.apply(conditions);
        if (!status.equals(resource.getStatus())) {
            CustomResource<?, S> changed =
                    context.client().getKubernetesSerialization().clone(resource);
            changed.setStatus(status);
            if (Writes.unlessStale(() -> context.client().resource(changed).updateStatus())
                    .isEmpty()) {
                return;
            }
        }
        ObjectMeta meta = resource.getMetadata();
        Told told = new Told(meta.getUid(), meta.getGeneration(), gist.apply(ready));
        warnedAt.values().removeIf(at -> now.isAfter(at.plus(EventRecorder.RENEWAL)));
        if (ready.holds() && !ready.warning()) {
            warnedAt.keySet().removeIf(earlier -> earlier.uid.equals(told.uid));
        }
        if (ready.warning() ? warnedAt.putIfAbsent(told, now) == null : !conditions.equals(before)) {
            LOG.info("{} {}: {}: {}", resource.getKind(), meta.getName(), ready.reason(), ready.message());
            context.events().record(resource, ready);
        }
    }
}
