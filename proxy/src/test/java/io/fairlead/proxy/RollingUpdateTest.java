package io.fairlead.proxy;

import static io.fairlead.proxy.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.model.balancing.Backend;
import io.fairlead.model.balancing.Protocol;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("linux")
class RollingUpdateTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void replacingEveryPodUnderLoadLosesNoRequest() throws Exception {
        FakePod old = rig.pod("pod-0", FakePod.answering(_ -> "ok"));
        Backend lasting = rig.webPod("lasting");
        var address = rig.serve(Protocol.HTTP, lasting, old.backend());
        Future<String> wrk = rig.closing(Executors.newVirtualThreadPerTaskExecutor())
                .submit(() -> Programs.run(
                        "wrk", "-t1", "-c8", "-d3s", "--timeout", "20s", "http://127.0.0.1:" + address.getPort()));
        int generation = 0;
        while (!wrk.isDone()) {
            FakePod replacement = rig.pod("pod-" + ++generation, FakePod.answering(_ -> "ok"));
            Backend leaving = old.backend();
            rig.serve(
                    Protocol.HTTP,
                    lasting,
                    replacement.backend(),
                    new Backend(leaving.pod(), leaving.node(), leaving.address(), true));
            eventually(() ->
                    assertThat(rig.report().pods()).noneMatch(pod -> pod.pod().equals(leaving.pod())));
            old.close();
            old = replacement;
            Thread.sleep(50);
        }
        assertThat(wrk.get()).containsPattern("[1-9]\\d+ requests in").doesNotContain("Socket errors", "Non-2xx");
        assertThat(generation).isGreaterThan(1);
    }
}
