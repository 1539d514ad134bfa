package io.fairlead.kube.client;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.ServiceListBuilder;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import io.fabric8.kubernetes.api.model.WatchEvent;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fairlead.kube.readers.Services;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Against a server that answers just the requests that each test expects. */
class ListWatchTest {
    private static final String SERVICES = "/api/v1/namespaces/test/services?";

    private final KubernetesMockServer server = new KubernetesMockServer(false);
    private final List<String> heard = new CopyOnWriteArrayList<>();
    private ListWatch<Service> watch;

    @BeforeEach
    void startTheServer() {
        server.init(InetAddress.getLoopbackAddress(), 0);
    }

    @AfterEach
    void stop() {
        watch.close();
    }

    private static Service service(String name, String uid, int version) {
        return new ServiceBuilder()
                .withNewMetadata()
                .withNamespace("test")
                .withName(name)
                .withUid(uid)
                .withResourceVersion(Integer.toString(version))
                .endMetadata()
                .build();
    }

    private void expectList(String query, int version, String next, Service... items) {
        var list = new ServiceListBuilder()
                .withNewMetadata()
                .withResourceVersion(Integer.toString(version))
                .withContinue(next)
                .endMetadata()
                .withItems(items);
        server.expect().withPath(SERVICES + query).andReturn(200, list.build()).once();
    }

    private void expectWatch(int version, WatchEvent first, WatchEvent second) {
        server.expect()
                .withPath(SERVICES + "allowWatchBookmarks=true&resourceVersion=" + version + "&watch=true")
                .andUpgradeToWebSocket()
                .open()
                .waitFor(10)
                .andEmit(first)
                .waitFor(10)
                .andEmit(second)
                .waitFor(60_000)
                .andEmit(second)
                .done()
                .once();
    }

    private static WatchEvent bookmark(int version) {
        return new WatchEvent(service(null, null, version), "BOOKMARK");
    }

    private void start(Duration silenceLimit) {
        open(silenceLimit, false);
        watch.synced.orTimeout(60, SECONDS).join();
    }

    private void open(Duration silenceLimit, boolean optional) {
        watch = new ListWatch<>(
                Service.class,
                server.createClient().services().inNamespace("test"),
                each -> note("changed", each),
                each -> note("deleted", each),
                silenceLimit,
                optional);
    }

    private void note(String what, Service service) {
        ObjectMeta meta = service.getMetadata();
        if (meta.getName().equals("bad")) {
            throw new IllegalArgumentException("unreadable");
        }
        heard.add(String.join(" ", what, Services.key(service), meta.getUid(), meta.getResourceVersion()));
    }

    private void awaitHeard(String... all) {
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(heard).containsExactly(all));
    }

    @Test
    void everyPageIsDeliveredBeforeTheSyncWhateverFailsOnTheWay() {
        server.expect().withPath(SERVICES + "limit=100").andReturn(403, "").times(2);
        expectList("limit=100", 5, "more", service("bad", "x", 1), service("a", "x", 2));
        expectList("continue=more&limit=100", 5, "", service("b", "y", 3));
        expectWatch(5, bookmark(5), bookmark(6));

        start(Duration.ofHours(1));

        assertThat(heard).containsExactly("changed test/a x 2", "changed test/b y 3");
    }

    @Test
    void afterItsVersionHasGoneItListsAgainAndTellsOnlyWhatItMissed() {
        expectList("limit=100", 5, "", service("same", "s", 1), service("gone", "g", 2), service("reborn", "old", 3));
        expectWatch(
                5, bookmark(6), new WatchEvent(new StatusBuilder().withCode(410).build(), "ERROR"));
        expectList("limit=100", 9, "", service("same", "s", 1), service("reborn", "new", 8));
        expectWatch(9, bookmark(10), new WatchEvent(service("same", "s", 11), "DELETED"));

        start(Duration.ofHours(1));

        awaitHeard(
                "changed test/same s 1",
                "changed test/gone g 2",
                "changed test/reborn old 3",
                "deleted test/reborn old 3",
                "changed test/reborn new 8",
                "deleted test/gone g 2",
                "deleted test/same s 1");
    }

    @Test
    void aSilentWatchIsOpenedAgainWhereItStopped() {
        expectList("limit=100", 5, "");
        expectWatch(5, new WatchEvent(service("a", "x", 6), "ADDED"), bookmark(7));
        expectWatch(7, new WatchEvent(service("a", "x", 8), "MODIFIED"), bookmark(9));

        start(Duration.ofSeconds(3));

        awaitHeard("changed test/a x 6", "changed test/a x 8");
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 403})
    void aRefusalIsNotAnEmptyList(int code) {
        server.expect().withPath(SERVICES + "limit=100").andReturn(code, "").always();

        open(Duration.ofHours(1), true);

        await().atMost(Duration.ofSeconds(30)).until(() -> server.getRequestCount() > 2);
        assertThat(watch.synced).isNotDone();
        assertThat(ListWatch.FAILING).containsEntry(watch, code);
    }

    @Test
    void anOptionalKindThatIsNotDefinedIsEmpty() {
        server.expect().withPath(SERVICES + "limit=100").andReturn(404, "").always();

        open(Duration.ofHours(1), true);

        assertThat(watch.synced).succeedsWithin(Duration.ofSeconds(60));
        assertThat(ListWatch.FAILING).doesNotContainKey(watch);
    }
}
