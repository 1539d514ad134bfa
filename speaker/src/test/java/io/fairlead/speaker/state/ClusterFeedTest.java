package io.fairlead.speaker.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.NodeInterface;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.api.v1beta1.SpeakerStatus;
import io.fairlead.api.v1beta1.StatusCondition;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.speaker.MockApi;
import io.fairlead.speaker.bgp.BgpRunner;
import io.fairlead.speaker.dhcp.Sink;
import io.fairlead.speaker.l2.Assignment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterFeedTest {
    private static final Ip ADDRESS = Ip.parse("192.0.2.1");
    private static final ClaimStatus TAKEOVER =
            new ClaimStatus("node1", "eth0", 2, ClaimStatus.State.Announced, null, null, List.of());

    /** The released format, which every later speaker must read. */
    private static final String SAVED = """
            {"claims": [{"address": "192.0.2.1",
                         "placement": {"holder": "node2", "standbys": ["node1"], "term": 1},
                         "conflictCheck": true,
                         "status": {"node": "node1", "interfaceName": "eth0", "term": 2, "state": "Announced"}}],
             "peers": {"node2": [{"name": "eth0", "mac": "02:00:00:00:00:02", "subnets": [], "defaultRoute": true}]}}
            """;

    private final MockApi api = new MockApi();
    private final List<String> news = new CopyOnWriteArrayList<>();
    private Path stateFile;
    private ClusterFeed feed;

    @BeforeEach
    void makeTheFeed(@TempDir Path folder) {
        stateFile = folder.resolve("claims.json");
        feed = new ClusterFeed(
                api.client,
                "node1",
                folder,
                new Sink() {
                    @Override
                    public void showLife(List<Assignment> saved) {
                        news.add("show life for " + saved.size());
                    }

                    @Override
                    public void assign(Assignment claim) {
                        news.add(claim.address() + " is held by "
                                + claim.placement().reporter(claim.status()));
                    }

                    @Override
                    public void unassign(Ip address) {
                        news.add(address + " is gone");
                    }

                    @Override
                    public void setPartner(String node, List<Link> links) {
                        news.add(node + " has " + links.stream().map(Link::name).toList());
                    }
                },
                new BgpRunner(api.client, "fairlead-system", "node1", folder));
    }

    @AfterEach
    void stop() {
        feed.close();
    }

    private AddressClaim addClaim(Ip address, String holder, String... standbys) {
        AddressClaim claim = new AddressClaim();
        claim.getMetadata().setName(address.resourceName());
        Placement placement = new Placement(holder, List.of(standbys), null, 1, Map.of());
        claim.setSpec(new ClaimSpec(address.toString(), "pool", List.of(), true, true, placement));
        return api.client.resource(claim).create();
    }

    private void addPartner() {
        Speaker speaker = new Speaker();
        speaker.getMetadata().setName("node2");
        Speaker stored = api.client.resource(speaker).create();
        stored.setStatus(
                SpeakerStatus.of(List.of(new NodeInterface("eth0", "02:00:00:00:00:02", List.of(), true)), List.of()));
        api.client.resource(stored).updateStatus();
    }

    /** The mock server repeats each object when a watch begins, so there may be more. */
    private void awaitNews(String... expected) {
        await().atMost(Duration.ofSeconds(40))
                .untilAsserted(() -> assertThat(news).containsSubsequence(expected));
    }

    private void awaitReport(AddressClaim claim) {
        await().atMost(Duration.ofSeconds(40))
                .until(() -> api.client.resource(claim).get().getStatus() != null);
        ClaimStatus stored = api.client.resource(claim).get().getStatus();
        assertThat(stored.withConditions(List.of())).isEqualTo(TAKEOVER);
        assertThat(stored.conditions()).extracting(StatusCondition::reason).containsExactly("Announced");
    }

    @Test
    void deliversThisNodesClaimsAsTheyComeAndGo() throws InterruptedException {
        addClaim(ADDRESS.plus(1), "node2", "node3");
        AddressClaim first = addClaim(ADDRESS, "node2", "node1");
        feed.start();
        awaitNews("192.0.2.1 is held by node2");

        addPartner();
        awaitNews("node2 has [eth0]");
        addClaim(ADDRESS.plus(2), "node1");
        api.client.resource(first).delete();
        awaitNews("192.0.2.3 is held by node1", "192.0.2.1 is gone");
        assertThat(news).noneMatch(line -> line.startsWith("192.0.2.2"));
    }

    @Test
    void writesAReportToTheClaimAndToTheStateFile() throws InterruptedException {
        addPartner();
        AddressClaim claim = addClaim(ADDRESS, "node2", "node1");
        feed.start();

        feed.report(ADDRESS, TAKEOVER);

        awaitReport(claim);
        ObjectMapper json = new ObjectMapper();
        await().ignoreExceptions()
                .untilAsserted(
                        () -> assertThat(json.readTree(stateFile.toFile())).isEqualTo(json.readTree(SAVED)));
    }

    @Test
    void withoutTheApiServerItStartsFromTheStateFileAndReportsLater() throws IOException, InterruptedException {
        addPartner();
        AddressClaim claim = addClaim(ADDRESS, "node2", "node1");
        Files.writeString(stateFile, SAVED);
        api.fail(_ -> true);

        feed.start();

        assertThat(news).containsExactly("show life for 1", "node2 has [eth0]", "192.0.2.1 is held by node1");
        feed.report(ADDRESS, TAKEOVER);
        api.fail(_ -> false);
        awaitReport(claim);
        assertThat(news).doesNotContain("node2 has []", "192.0.2.1 is gone");
    }

    @Test
    void whatOnlyTheStateFileHadIsDroppedOnceTheApiServerAnswers() throws IOException, InterruptedException {
        Files.writeString(stateFile, SAVED);
        api.fail(_ -> true);
        feed.start();
        news.clear();

        api.fail(_ -> false);

        awaitNews("node2 has []", "192.0.2.1 is gone");
        await().untilAsserted(() -> assertThat(stateFile).hasContent("{\"claims\":[],\"peers\":{}}"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "null", "{}", "{\"claims\": [{\"address\": \"web\"}], \"peers\": {}}"})
    void aDamagedStateFileIsPassedOver(String damaged) throws IOException, InterruptedException {
        Files.writeString(stateFile, damaged);
        addClaim(ADDRESS, "node1");

        feed.start();

        awaitNews("192.0.2.1 is held by node1");
        assertThat(news).noneMatch(line -> line.startsWith("show life"));
    }
}
