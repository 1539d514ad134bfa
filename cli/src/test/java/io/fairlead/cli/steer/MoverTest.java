package io.fairlead.cli.steer;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.cli.FakeCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code move} and {@code rebalance}, against an operator that does what each test says. */
class MoverTest {
    private static final String ADDRESS = "192.0.2.200";

    private final List<String> pins = new CopyOnWriteArrayList<>();
    private FakeCluster cluster;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        cluster = new FakeCluster(folder);
        Stream.of("a", "b", "c").forEach(node -> cluster.node(node, 1, ""));
        cluster.serve(ADDRESS, "a", "default/web");
        cluster.onPin = pin -> {
            pins.add(pin);
            if (pins.size() == 1) {
                ObjectNode claim = cluster.objects("addressclaims").get(ADDRESS);
                claim.withObject("/spec/placement").put("holder", pin);
                claim.withObject("/status").put("node", pin);
            }
        };
    }

    @AfterEach
    void stop() {
        cluster.close();
    }

    private void pin(String service, String node) {
        cluster.objects("services")
                .get(service)
                .withObject("/metadata/annotations")
                .put(Names.NODE, node);
    }

    private void refuse(String why) {
        cluster.objects("services")
                .get("default/web")
                .withObject("/status")
                .putArray("conditions")
                .addObject()
                .put("reason", Reason.AnnouncedAwayFromPin.name())
                .put("message", why);
    }

    private String move(String arguments) {
        return cluster.run(new MoveCommand(), arguments.split(" ", -1)).output();
    }

    @Test
    void thePinGoesOnceTheAddressHasArrived() {
        assertThat(move("web --to b")).contains(ADDRESS + " from a to b", "is now on b");
        assertThat(pins).containsExactly("b", "");
    }

    @Test
    void thePinStaysIfTheUserAsks() {
        assertThat(move("web --to b --pin")).contains("is now pinned to b");
        assertThat(pins).containsExactly("b");
    }

    @Test
    void aRefusalPutsTheFormerPinBackAndIsNotMistakenForThatPinsOwn() {
        pin("default/web", "c");
        refuse("Node c is cordoned.");
        cluster.onPin = pin -> {
            pins.add(pin);
            CompletableFuture.delayedExecutor(150, TimeUnit.MILLISECONDS).execute(() -> refuse("Node b has no pod."));
        };

        assertThat(move("web --to b --pin")).contains("did not arrive", "Node b has no pod.");
        assertThat(pins).containsExactly("b", "c");
    }

    @ParameterizedTest(name = "{0}, {1} pinned: {2}")
    @CsvSource(delimiter = '|', textBlock = """
            other/dns default/web   |             | shares 192.0.2.200 with other/dns, which had it first
            default/dns default/web | default/dns | shares 192.0.2.200 with default/dns, which had it first
            default/web default/dns | default/dns | default/dns is pinned to "a", and would move straight back
            default/web             | default/web | default/web is pinned to "a", and would move straight back
            default/dns default/web |             | is now on b
            default/web other/dns   | other/dns   | is now on b
            """)
    void aSharedAddressMovesOnlyIfThePinWouldHold(String sharers, String pinned, String words) {
        cluster.serve(ADDRESS, "a", sharers.split(" ", -1));
        Stream.ofNullable(pinned).forEach(service -> pin(service, "a"));

        assertThat(move("web --to b")).contains(words);
        assertThat(pins.isEmpty()).isEqualTo(!words.startsWith("is now"));
    }

    @Test
    void nothingIsPinnedWhileTheOperatorIsDown() {
        cluster.operatorRenewed(100);

        assertThat(move("web --to b")).contains("The operator is not running");
        assertThat(pins).isEmpty();
    }

    @Test
    void rebalanceSendsALocalServiceOnlyToANodeWithItsPod() {
        cluster.serve("192.0.2.201", "a", "default/dns");
        cluster.objects("addressclaims")
                .values()
                .forEach(claim -> claim.withObject("/spec/services/0").put("localTo", "itself"));
        assertThat(cluster.run(new RebalanceCommand()).output()).contains("No move would");

        ArrayNode pods = cluster.objects("endpointslices").get("default/web").withArrayProperty("endpoints");
        pods.addObject().put("nodeName", "c").putArray("addresses").add("10.244.0.2");
        assertThat(cluster.run(new RebalanceCommand()).output()).contains("Moving default/web", "a 1, b 0, c 1.");
        assertThat(pins).containsExactly("c", "");
    }
}
