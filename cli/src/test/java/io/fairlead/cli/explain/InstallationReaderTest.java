package io.fairlead.cli.explain;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fairlead.api.Names;
import io.fairlead.cli.FakeCluster;
import io.fairlead.cli.Sketch;
import io.fairlead.cli.status.StatusCommand;
import io.fairlead.kube.readers.Json;
import io.fairlead.model.annotations.ServiceClasses;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** From the API server's JSON to the verdicts of {@code explain} and {@code status}. The Service's holder is node a. */
class InstallationReaderTest {
    private FakeCluster cluster;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        cluster = new FakeCluster(folder);
        cluster.node("a", 1, "");
        cluster.node("b", 1, "");
        cluster.serve("192.0.2.200", "a", "default/web");
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    /** Returns what both commands print. */
    private String assertVerdict(String verdict) {
        FakeCluster.Result explained = cluster.run(new ExplainCommand(), "web", "--wait=0");
        FakeCluster.Result status = cluster.run(new StatusCommand(), "-o", "json");
        assertThat(explained.output()).startsWith("default/web (LoadBalancer): " + verdict + " ");
        assertThat(explained.exitCode()).isEqualTo(verdict.startsWith("broken") ? 1 : 0);
        JsonNode troubled = Sketch.read(status.output(), JsonNode.class).path("troubled");
        assertThat(troubled.findValuesAsText("reason"))
                .isEqualTo(verdict.contains(": ") ? List.of(verdict.replaceFirst(".*: ", "")) : List.of());
        assertThat(troubled.findValuesAsText("severity").contains("Fault")).isEqualTo(verdict.startsWith("broken"));
        return explained.output() + cluster.run(new StatusCommand()).output();
    }

    @ParameterizedTest(name = "renewed {0} s ago, and {2} to a partner that renewed {1} s ago: {3}")
    @CsvSource(delimiter = '|', textBlock = """
            5  | 1  | Up            | no fault found                                | fit
            30 | 1  | Up            | no fault found, with a warning: SpeakerSilent | out of touch
            30 | 1  | Unheard       | no fault found, with a warning: SpeakerSilent | out of touch
            90 | 1  | Up            | no fault found, with a warning: SpeakerSilent | out of touch
            90 | 1  | UpWithoutPing | no fault found, with a warning: SpeakerSilent | out of touch
            45 | 1  | Unheard       | broken: SpeakerSilent                         | silent
            45 | 1  | Down          | broken: SpeakerSilent                         | silent
            45 | 1  | SpeakerSilent | broken: SpeakerSilent                         | silent
            90 | 90 | Up            | broken: SpeakerSilent                         | silent
            """)
    void aHolderIsSilentOnceItsLeaseHasRunOutAndNoPartnerHearsIt(
            int renewed, int partnerRenewed, String seenAs, String verdict, String state) {
        cluster.node("a", renewed, "");
        cluster.node("b", partnerRenewed, "peers: [{node: a, state: %s}]".formatted(seenAs));

        assertThat(assertVerdict(verdict)).contains("a " + state + " 1 192.0.2.200");
    }

    @Test
    void anAddressOutsideTheSubnetsIsAFault() {
        cluster.objects("addressclaims").clear();
        cluster.serve("203.0.113.1", "a", "default/web");

        assertThat(assertVerdict("broken: PoolOutsideSubnets")).contains("(192.0.2.0/24)");
    }

    @Test
    void aRouteThatEverySpeakerHoldsBackIsNotCalledAdvertised() {
        cluster.node("a", 1, """
                report: {serviceProxy: Pending, departure: None, holdsRoutesBack: true},
                sessions: [{node: a, peer: tor, state: Established, families: [IPv4]}]""");
        cluster.objects("speakers")
                .get("a")
                .set("spec", Sketch.read("advertisements: [{name: all, peers: [tor]}]", JsonNode.class));
        cluster.objects("addressclaims")
                .get("192.0.2.200")
                .withObject("/spec")
                .set("bgp", Sketch.read("routes: [{advertisement: all, prefixLength: 32}]", JsonNode.class));

        assertThat(assertVerdict("no fault found, with a warning: PathsDown"))
                .contains("through a: connecting", "holds its routes back");
    }

    @ParameterizedTest
    @CsvSource({"1, 'no fault found, with a warning: NodeUnfit'", "100, broken: NodeUnfit"})
    void aStoppedProxyIsLeftToTheOperatorWhileOneRuns(int operatorRenewed, String verdict) {
        cluster.operatorRenewed(operatorRenewed);
        cluster.node("a", 1, "report: {serviceProxy: Silent, departure: None}");

        assertThat(assertVerdict(verdict)).contains("Node a has a service proxy", "a unfit 1");
    }

    @Test
    void withNoOperatorATakeoverAndAConflictAreReadFromTheClaim() {
        cluster.operatorRenewed(100);
        cluster.node("a", 100, "");
        ObjectNode report = cluster.objects("addressclaims").get("192.0.2.200").withObject("/status");
        report.put("node", "b").put("term", 2);
        assertThat(assertVerdict("no fault found, with a warning: OperatorStopped"))
                .contains("announced by b on eth0");

        report.put("conflictMac", "02:00:00:00:00:99");
        assertThat(assertVerdict("broken: AddressConflict")).contains("02:00:00:00:00:99");
    }

    @ParameterizedTest
    @ValueSource(strings = {"leases", "speakers", "nodes", "addressclaims"})
    void whatTheUserMayNotListIsNoFault(String kind) {
        cluster.forbidden.add(kind);

        assertThat(assertVerdict("no fault found")).contains("may not list them: " + kind);
    }

    @Test
    void anObjectThatCannotBeReadHoldsUpNoOther() {
        cluster.serve("192.0.2.201", "b", "default/other");
        cluster.objects("addressclaims")
                .get("192.0.2.201")
                .withObject("/status")
                .put("state", "OfALaterRelease");
        cluster.serve("192.0.2.202", "b", "default/third");
        cluster.objects("addressclaims")
                .get("192.0.2.202")
                .withObject("/metadata")
                .put("name", "made-by-hand");

        assertThat(assertVerdict("no fault found")).contains("announced by a on eth0", "a fit 1 192.0.2.200");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            metallb,             Pending,        on its way
            example.com/box,     Pending,        on its way
            other,               ClassNotServed, operator.alsoServeClasses
            fairlead.io/haproxy, ClassNotServed, Load its provider
            null,                ClassNotServed, operator.serveClassless
            """)
    void theClassesAreLearntFromTheOperatorsLease(String wanted, String reason, String cure) {
        var classes = new ServiceClasses(List.of(Names.L2_CLASS, "example.com/box"), List.of("metallb"), null);
        cluster.objects("leases")
                .get("fairlead/" + Names.OPERATOR_LEASE)
                .withObjectProperty("metadata")
                .set("annotations", Json.MAPPER.valueToTree(classes.asAnnotations()));
        cluster.objects("addressclaims").clear();
        cluster.put(
                "services",
                "default/web",
                "spec: {type: LoadBalancer, loadBalancerClass: %s, ports: [{port: 80, protocol: TCP, targetPort: 80}]}"
                        .formatted(wanted));

        assertThat(assertVerdict("broken: " + reason)).contains(cure);
    }
}
