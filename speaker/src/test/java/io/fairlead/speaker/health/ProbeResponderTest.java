package io.fairlead.speaker.health;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fairlead.api.v1beta1.EndpointProbe;
import io.fairlead.api.v1beta1.ProbeSpec;
import io.fairlead.api.v1beta1.ProbeStatus;
import io.fairlead.speaker.MockApi;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ProbeResponderTest {
    private final MockApi api = new MockApi();
    private final ProbeResponder responder = new ProbeResponder(api.client, "node1", List::of);

    /** The mock server repeats whatever was listed when the watch begins, which would pass for a retry. */
    @BeforeEach
    void startAndGetPastTheFirstList() {
        responder.start();
        awaitAnswer(ask("first"));
    }

    /** The target is on loopback, which a speaker never tries, so nothing is sent. */
    private EndpointProbe ask(String name) {
        EndpointProbe probe = new EndpointProbe();
        probe.getMetadata().setNamespace("default");
        probe.getMetadata().setName(name);
        probe.setSpec(new ProbeSpec("web"));
        EndpointProbe stored = api.client.resource(probe).create();
        var target = new ProbeStatus.Target("pod", "", "127.0.0.1", 80);
        stored.setStatus(
                new ProbeStatus(List.of(target), List.of("node1"), false, Map.of(), List.of(), Map.of(), List.of()));
        return api.client.resource(stored).updateStatus();
    }

    private void awaitAnswer(EndpointProbe probe) {
        await().untilAsserted(() -> assertThat(
                        api.client.resource(probe).get().getStatus().results())
                .isEqualTo(Map.of("node1", List.of(ProbeStatus.Result.NotTried))));
    }

    @AfterEach
    void stop() {
        responder.close();
    }

    @Test
    void aFailedPatchIsTriedAgain() {
        api.fail(method -> method.equals("PATCH") && api.failed.get() == 0);

        awaitAnswer(ask("web"));

        assertThat(api.failed).hasValue(1);
    }

    @Test
    void aDeletedProbeIsForgotten() {
        api.fail("PATCH"::equals);
        EndpointProbe probe = ask("web");
        await().until(() -> api.failed.get() > 0);

        api.client.resource(probe).delete();

        // A probe that is remembered is tried again and again.
        await().pollInterval(Duration.ofMillis(2_500)).until(() -> api.failed.getAndSet(0) == 0);
    }
}
