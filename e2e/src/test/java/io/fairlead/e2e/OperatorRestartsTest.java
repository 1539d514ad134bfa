package io.fairlead.e2e;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Daemon;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OperatorRestartsTest extends LabTest {
    @Test
    void holdersKeepTheirAddressesThroughRestartsAndAQuietClusterIsNotWrittenTo() {
        try (var _ = new AddressHistory(api)) {
            create(Manifests.pool("p", "198.18.1.10-198.18.1.11"));
            Stream.of("y", "z").map(Manifests::service).forEach(LabTest::create);
            Stream.of("y", "z").forEach(name -> cluster.awaitGuarded(cluster.awaitAnnounced(name), 2));
            create(Manifests.service("a"));
            cluster.awaitReason("a", Names.ADDRESS_ASSIGNED, Reason.PoolExhausted);
            awaitDescribed("flpool", "p", "Used: 2", "Free: 0");
            Map<String, String> before = versions();

            for (int restart = 0; restart < 2; restart++) {
                lab.fairlead.operator().kill();
                Daemon starting = lab.fairlead.launchOperator();
                if (restart == 1) {
                    lab.lan.slowApiServer();
                }
                create(Manifests.service("b" + restart));
                starting.awaitLog("default/b" + restart + ": PoolExhausted");
            }
            lab.lan.heal();
            forAWhile(Duration.ofSeconds(2), () -> assertThat(versions()).containsAllEntriesOf(before));
            // A standing fault's Event is renewed, first of all on each start.
            Cluster.eventually()
                    .until(() ->
                            lab.kubectl("describe", "service", "a").matches("(?s).*PoolExhausted .*\\(x\\d+ over.*"));
        }
    }

    private static Map<String, String> versions() {
        return Stream.of(Service.class, AddressClaim.class, IPAddressPool.class)
                .flatMap(kind -> api.resources(kind).inAnyNamespace().list().getItems().stream()
                        .map(HasMetadata.class::cast))
                .collect(toMap(
                        each -> each.getKind() + Services.key(each),
                        each -> each.getMetadata().getResourceVersion()));
    }

    @Test
    void aBurstOf200ServicesSurvivesRepeatedKillsAndTwoLeaders() {
        create(Manifests.pool("p", "198.18.1.1-198.18.1.200"));
        try (var _ = new AddressHistory(api)) {
            for (int wave = 0; wave < 4; wave++) {
                int first = wave * 40;
                Thread creating = Thread.ofPlatform().start(() -> createServices(first, first + 40));
                Cluster.eventually().until(() -> cluster.claims().size() > first + 10);
                lab.fairlead.operator().kill();
                Io.run(creating::join);
                deleteService("s" + first);
                lab.fairlead.launchOperator();
            }
            // With the same identity, both take the Lease for their own.
            try (Daemon twin = lab.fairlead
                    .operatorPod("operator")
                    .start(Host.CONTROL, "operator-twin")
                    .awaitLog("Serving Services")) {
                lab.fairlead.operator().awaitLog("Serving Services");
                createServices(160, 204);
                Cluster.eventually()
                        .atMost(Duration.ofMinutes(3))
                        .pollInterval(Duration.ofMillis(500))
                        .untilAsserted(() -> {
                            Set<String> shown =
                                    api.services().inNamespace("default").withLabel("bare").list().getItems().stream()
                                            .flatMap(service -> Services.ingress(service).stream()
                                                    .map(each -> each.getIp() + " "
                                                            + service.getMetadata()
                                                                    .getName()))
                                            .collect(toSet());
                            assertThat(shown).hasSize(200);
                            assertThat(cluster.claims().stream()
                                            .flatMap(claim -> claim.getSpec().services().stream()
                                                    .map(member ->
                                                            claim.getSpec().address() + " " + member.name())))
                                    .containsExactlyInAnyOrderElementsOf(shown);
                        });
                assertThat(twin.log() + lab.fairlead.operator().log())
                        .contains("Cannot serve health and metrics on port 7480")
                        .doesNotContain("\tat ");
            }
        }
    }

    private static void createServices(int from, int to) {
        IntStream.range(from, to).forEach(n -> create(Manifests.bareService("s" + n, Family.IPv4)));
    }

    @Test
    void aSecondReplicaStandsByAndTakesOver() {
        create(Manifests.pool("p", "198.18.1.1"));
        Daemon second = lab.fairlead.operatorPod("second").start(Host.CONTROL, "operator-second");
        try {
            second.awaitLog("Standing by");
            assertThat(second.log()).doesNotContain("Serving Services");
            lab.fairlead.operator().stop();
            create(Manifests.service("web"));
            cluster.awaitAnnounced("web");
            Cluster.eventually()
                    .ignoreExceptions()
                    .untilAsserted(
                            () -> assertThat(Host.CONTROL.run(
                                            "curl",
                                            "-sf",
                                            "http://127.0.0.1:7480/readyz",
                                            "http://127.0.0.1:7480/metrics"))
                                    .contains(
                                            "fairlead_operator_leader 1.0",
                                            "fairlead_pool_addresses{family=\"IPv4\",pool=\"p\",state=\"used\"} 1.0",
                                            "fairlead_service_conditions{reason=\"Announced\",status=\"True\",type=\"fairlead.io/Announced\"} 1.0"));
        } finally {
            second.stop();
        }
    }

    @Test
    void whatChangedWhileTheOperatorWasDownIsCleanedUp() {
        create(Manifests.pool("p", "198.18.1.0/28"));
        List<String> names = List.of("deleted", "retyped-early", "retyped-late", "unclaimed");
        names.stream().map(Manifests::service).forEach(LabTest::create);
        Map<String, Ip> addresses = names.stream().collect(toMap(name -> name, cluster::awaitAnnounced));
        String toClusterIp = "{'spec':{'type':'ClusterIP'}}";
        patchService("retyped-early", toClusterIp);
        Cluster.eventually().until(() -> cluster.claims().size() == 3);

        lab.fairlead.operator().stop();
        deleteService("deleted");
        patchService("retyped-late", toClusterIp);
        api.resource(cluster.claim(addresses.get("unclaimed"))).delete();
        lab.fairlead.startOperator();
        Cluster.eventually()
                .untilAsserted(() -> assertThat(cluster.claims())
                        .extracting(claim -> Ip.parse(claim.getSpec().address()))
                        .containsExactly(addresses.get("unclaimed")));

        try (Sniffer sniffer = new Sniffer(lab.client)) {
            for (String name : List.of("retyped-early", "retyped-late")) {
                Cluster.eventually()
                        .until(() -> Services.conditions(cluster.service(name)).isEmpty());
                assertThat(cluster.service(name).getFinalizers()).isEmpty();
                awaitOnlyAnswerFrom(sniffer, addresses.get(name));
                patchService(name, "{'spec':{'type':'LoadBalancer'}}");
                Ip again = cluster.awaitAnnounced(name);
                awaitOnlyAnswerFrom(sniffer, again, cluster.holder(again));
            }
        }
    }
}
