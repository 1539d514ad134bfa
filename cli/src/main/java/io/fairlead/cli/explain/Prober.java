package io.fairlead.cli.explain;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.ProbeStatus;
import io.fairlead.cli.ServiceName;
import io.fairlead.cli.diagnosis.Setup;
import io.fairlead.cli.explain.JsonApi.Reply;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Asks the speakers to try a Service's endpoints, and waits for them. */
final class Prober {
    /** A status, or else why there is none. */
    record Answer(@Nullable ProbeStatus status, String whyNone) {
        static final Answer NOT_ASKED = new Answer(null, "");
    }

    private static final Duration FIRST_PAUSE = Duration.ofMillis(10);
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(200);

    private Prober() {}

    static Answer ask(JsonApi api, ServiceName service, Supplier<Setup.Operator> operator, Duration patience) {
        String probes = JsonApi.FAIRLEAD + "namespaces/" + service.namespace() + "/endpointprobes";
        ObjectNode probe = Json.MAPPER
                .createObjectNode()
                .put("apiVersion", Names.GROUP + "/" + Names.VERSION)
                .put("kind", "EndpointProbe");
        probe.putObject("metadata").put("generateName", "explain-");
        probe.putObject("spec").put("service", service.name());
        Reply created = api.post(probes, probe);
        if (!created.ok()) {
            return new Answer(
                    null,
                    created.forbidden()
                            ? "That needs the permissions of the ClusterRole fairlead-explain in this namespace."
                            : "That needs Fairlead installed in the cluster.");
        }
        String path = probes + "/" + Json.name(created.body());
        try {
            boolean hopeless = operator.get() == Setup.Operator.Stopped || operator.get() == Setup.Operator.Absent;
            ProbeStatus status = hopeless ? null : await(api, path, patience);
            return new Answer(
                    status, hopeless ? "That needs a running operator." : "The operator did not answer in time.");
        } finally {
            api.delete(path);
        }
    }

    private static @Nullable ProbeStatus await(JsonApi api, String path, Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        for (Duration pause = FIRST_PAUSE; ; pause = Collections.min(List.of(pause.plus(FIRST_PAUSE), LONGEST_PAUSE))) {
            JsonNode json = api.get(path).body().path("status");
            ProbeStatus status = json.isObject() ? Json.as(json, ProbeStatus.class) : null;
            if ((status != null && status.unanswered().isEmpty()) || System.nanoTime() - deadline >= 0) {
                return status;
            }
            LockSupport.parkNanos(pause.toNanos());
        }
    }
}
