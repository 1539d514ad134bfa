package io.fairlead.cli.status;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.cli.Screen;
import io.fairlead.cli.Sketch;
import io.fairlead.cli.diagnosis.ClusterDiagnosis;
import io.fairlead.cli.diagnosis.Diagnosis;
import io.fairlead.cli.diagnosis.Overview;
import io.fairlead.cli.diagnosis.Problem;
import io.fairlead.cli.diagnosis.Surroundings;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OverviewTest {
    private static final Surroundings QUIET = new Surroundings(List.of(), false, List.of(), List.of());

    private static String printed(Overview overview) {
        StringWriter text = new StringWriter();
        new OverviewPrinter(new Screen(new PrintWriter(text), false, false)).print(overview);
        return text.toString().replace(System.lineSeparator(), "\n");
    }

    private static List<Problem> problems(Sketch sketch, Surroundings surroundings) {
        return Overview.of(ClusterDiagnosis.of(sketch.installation(), List.of(), surroundings))
                .problems();
    }

    private static Sketch healthy() {
        return new Sketch("node1; node2").pool("lan", 1, 9);
    }

    @Test
    void showsEachPoolAndNode() {
        Sketch sketch = new Sketch("a cordoned; b noProxy; c excluded")
                .pool("lan", 2, 1_000)
                .pool("small", 9, 1)
                .claim("x/web", "a")
                .claim("x/dns", "a");

        assertThat(printed(Overview.of(ClusterDiagnosis.of(sketch.installation(), List.of(), QUIET))))
                .startsWith("""
                No fault found. The operator is running, and there are 0 LoadBalancer Services.

                POOL   FAMILY  USE                     USED  FREE
                lan    IPv4    [#...................]  2     1000
                small  IPv4    [##################..]  9     1

                NODE  STATE          HOLDS  ADDRESSES
                a     fit, cordoned  2      192.0.2.1, 192.0.2.2
                b     unfit          0
                c     fit, excluded  0

                Warning: PoolNearlyFull
                  Pool small has 1 of its 10 IPv4 addresses left. Add a range before it runs out.

                Warning: NodeUnfit
                  Node b has a service proxy that does not answer on its health port.""");
    }

    @Test
    void aThousandBrokenServicesOnAHundredNodesStayReadable() {
        Sketch sketch = new Sketch(String.join(
                        "; ",
                        IntStream.range(0, 100)
                                .mapToObj(i -> "n" + i + (i == 99 ? " noNetwork" : ""))
                                .toList()))
                .pool("lan", 1000, 1000);
        List<Diagnosis> services = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
            sketch.claim("shop/s" + i, "n" + i % 50);
            Problem fault = new Problem(
                    Problem.Severity.Fault, Problem.Hop.Pods, i == 999 ? "Rare" : "Common", "Cure " + i + ".", null);
            services.add(new Diagnosis(
                    "shop/s" + i,
                    "LoadBalancer",
                    false,
                    false,
                    List.of(),
                    List.of(),
                    null,
                    List.of(),
                    "",
                    List.of(fault)));
        }
        Overview overview = Overview.of(ClusterDiagnosis.of(sketch.installation(), services, QUIET));

        assertThat(overview.healthy()).isFalse();
        assertThat(overview.troubled()).hasSize(1000);
        assertThat(printed(overview))
                .contains("Common, in 999 Services", "shop/s999: Cure 999.", "of 100 nodes")
                .containsPattern("n99 +unfit");
        assertThat(printed(overview).lines()).hasSizeLessThan(45).allMatch(line -> line.length() <= 100);
    }

    @ParameterizedTest
    @CsvSource({
        "quay.io/metallb/speaker:v0.15.2, false, MetalLB",
        "registry.lan:5000/bitnami/metallb-controller@sha256:abc, false, MetalLB",
        "rancher/klipper-lb:v0.4.9, false, The ServiceLB of k3s",
        "ghcr.io/kube-vip/kube-vip:v1.0.0, true, kube-vip",
        "ghcr.io/kube-vip/kube-vip:v1.0.0, false, ''",
        "example.com/metallb/speaker-dashboard:1, false, ''",
        "example.com/speaker, false, ''"
    })
    void findsAnotherLoadBalancerByItsImage(String image, String servesServices, String name) {
        var container = new Surroundings.Container("lb/one", image, Map.of("svc_enable", servesServices));

        assertThat(problems(healthy(), new Surroundings(List.of(container), false, List.of(), List.of())))
                .extracting(problem -> problem.message().split(" runs here too, as lb/one", -1)[0])
                .isEqualTo(name.isEmpty() ? List.of() : List.of(name));
    }

    @Test
    void findsLooseIpvsAndMixedBuildsAndSaysWhatItCouldNotRead() {
        var pods = List.of(new Surroundings.OwnPod("p1", "fairlead:1"), new Surroundings.OwnPod("p2", "fairlead:2"));

        assertThat(problems(healthy(), new Surroundings(List.of(), true, pods, List.of("deployments"))))
                .extracting(Problem::reason)
                .containsExactly("StrictArpOff", "MixedVersions", "NotPermitted");
        assertThat(problems(healthy(), new Surroundings(List.of(), false, pods.subList(0, 1), List.of())))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ipAddressPools: [' LAN'], nodeSelectors: [{matchLabels: {role: edge}}]  |
            ipAddressPools: [lan, lna]                                   | There is no pool "lna". Did you mean lan?
            ipAddressPools: [dmz]                                        | There is no pool "dmz".
            ipAddressPoolSelectors: [{matchLabels: {teir: gold}}]        | Its ipAddressPoolSelectors match no pool. Did you mean tier=gold?
            nodeSelectors: [{matchLabels: {hostname: node2}}]            | Did you mean kubernetes.io/hostname=node2?
            nodeSelectors: [{matchLabels: {role: storage}}]              | Its nodeSelectors match no node that runs a speaker.
            nodeSelectors: [{matchExpressions: [{key: role, operator: In, values: [Edge]}]}] | Did you mean role=edge?
            preferredNodeSelectors: [{weight: 1, preference: {matchLabels: {role: egde}}}]   | Did you mean role=edge?
            """)
    void anAdvertisementThatSelectsNothingIsToldWhatItProbablyMeant(String spec, String ending) {
        List<Problem> problems = problems(healthy().advertise(spec), QUIET);

        assertThat(problems)
                .hasSize(ending == null ? 0 : 1)
                .allSatisfy(problem -> assertThat(problem.message()).endsWith(ending));
    }
}
