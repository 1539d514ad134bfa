package io.fairlead.cli.explain;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.ProbeStatus;
import io.fairlead.cli.OperatorState;
import io.fairlead.cli.ServiceName;
import io.fairlead.kube.client.JsonApi;
import io.fairlead.kube.client.JsonApi.Reply;
import io.fairlead.kube.readers.Json;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Asks the speakers to try a Service's endpoints, and waits for them. */
final class Prober implements AutoCloseable {
    /** A status, or else why there is none. */
    record Answer(@Nullable ProbeStatus status, String whyNone) {}

    private static final Duration FIRST_PAUSE = Duration.ofMillis(10);
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(200);

    private final JsonApi api;
    private @Nullable String path;
    private String whyNotAsked = "";

    Prober(JsonApi api) {
        this.api = api;
    }

    /** Returns at once, so that the speakers work while the rest is read. */
    void ask(ServiceName service) {
        String probes = JsonApi.FAIRLEAD + "namespaces/" + service.namespace() + "/endpointprobes";
        ObjectNode probe = Json.MAPPER
                .createObjectNode()
                .put("apiVersion", Names.GROUP + "/" + Names.VERSION)
                .put("kind", "EndpointProbe");
        probe.putObject("metadata").put("generateName", "explain-");
        probe.putObject("spec").put("service", service.name());
        Reply created = api.post(probes, probe);
        if (created.ok()) {
            path = probes + "/" + Json.name(created.body());
        } else {
            whyNotAsked = created.forbidden()
                    ? "That needs the permissions of the ClusterRole fairlead-explain in this namespace."
                    : "That needs Fairlead installed in the cluster.";
        }
    }

    Answer answer(OperatorState operator, Duration patience) {
        if (path == null) {
            return new Answer(null, whyNotAsked);
        }
        return operator.isDown()
                ? new Answer(null, "That needs a running operator.")
                : new Answer(await(path, patience), "The operator did not answer in time.");
    }

    private @Nullable ProbeStatus await(String probe, Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        for (Duration pause = FIRST_PAUSE; ; pause = Collections.min(List.of(pause.plus(FIRST_PAUSE), LONGEST_PAUSE))) {
            JsonNode json = api.get(probe).body().path("status");
            ProbeStatus status = json.isObject() ? Json.as(json, ProbeStatus.class) : null;
            if ((status != null && status.unanswered().isEmpty()) || System.nanoTime() - deadline >= 0) {
                return status;
            }
            LockSupport.parkNanos(pause.toNanos());
        }
    }

    @Override
    public void close() {
        if (path != null) {
            api.delete(path);
        }
    }
}
