package io.fairlead.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.e2e.LabTest;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.model.addresses.Ip;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class QuickFailoverTest extends LabTest {
    private final Host holder = lab.node("node1");

    @AfterEach
    void restoreTheDefault() {
        holder.attempt("tc", "qdisc", "delete", "dev", "eth0", "root");
        // A speaker that is cut off would first wait for the API server.
        lab.fairlead.speaker(holder).kill();
        lab.nodes.forEach(node -> lab.fairlead.speaker(node).stop());
    }

    private void throttle(int megabits) {
        holder.sh("tc qdisc replace dev eth0 root tbf rate %dmbit burst 128k limit 1514000".formatted(megabits));
    }

    @Test
    void aFullLinkIsNotTakenForADeadNodeAndADeadNodeStillIs() {
        for (Host node : lab.nodes) {
            lab.fairlead.speaker(node).stop();
            lab.fairlead.launchSpeaker(node, lab.fairlead.speakerPod(node).with("--failover-time", "120ms"));
        }
        lab.fairlead.start();
        try (var _ = Download.serveFrom(lab.pods.start("web", "web", holder));
                Sniffer sniffer = new Sniffer(lab.client)) {
            var oneNode = api.resource(Manifests.advertisement(holder.name())).create();
            api.resource(Manifests.pool("p", "198.18.1.1")).create();
            var service = Manifests.service("web")
                    .edit()
                    .editSpec()
                    .withPorts()
                    .addNewPort()
                    .withPort(Download.PORT)
                    .endPort()
                    .endSpec()
                    .build();
            api.resource(service).create();
            Ip address = cluster.awaitAnnounced("web");
            cluster.awaitProxies(address, "web");
            api.resource(oneNode).delete();
            cluster.awaitGuarded(address, 2);

            throttle(600);
            var download =
                    CompletableFuture.supplyAsync(() -> Download.fetch(lab.client, address, Duration.ofSeconds(8)));
            // The queue stays full, and takes ever longer to pass: 120 ms in the end.
            for (int megabits : List.of(400, 250, 160, 100)) {
                Io.pause(Duration.ofMillis(500));
                throttle(megabits);
            }
            assertThat(download.join()).isEmpty();
            assertThat(holder.sh("tc -s qdisc show dev eth0"))
                    .as("the queue has overflowed")
                    .doesNotContain("dropped 0,");
            assertThat(cluster.holder(address)).isEqualTo(holder);

            Host next = lab.node(cluster.placement(address).standbys().getFirst());
            lab.lan.cut(holder);
            awaitOnlyAnswerFrom(sniffer, address, next);
        }
    }
}
