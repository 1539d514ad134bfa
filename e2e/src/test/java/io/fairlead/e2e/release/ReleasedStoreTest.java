package io.fairlead.e2e.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.api.v1beta1.BFDProfile;
import io.fairlead.api.v1beta1.BGPAdvertisement;
import io.fairlead.api.v1beta1.BGPPeer;
import io.fairlead.api.v1beta1.Community;
import io.fairlead.api.v1beta1.DHCPLease;
import io.fairlead.api.v1beta1.EndpointProbe;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.L2Advertisement;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.kube.readers.Json;
import io.fairlead.kube.readers.Services;
import io.fairlead.kube.state.JsonFile;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.conditions.StatusTags;
import io.fairlead.speaker.state.Witnessed;
import java.io.IOException;
import java.lang.reflect.AccessibleObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a release stored survives a read and a write by today's classes. */
class ReleasedStoreTest {
    private static final Map<String, Class<? extends HasMetadata>> KINDS = Stream.of(
                    AddressClaim.class,
                    Speaker.class,
                    IPAddressPool.class,
                    L2Advertisement.class,
                    EndpointProbe.class,
                    BGPPeer.class,
                    BGPAdvertisement.class,
                    BFDProfile.class,
                    Community.class,
                    DHCPLease.class,
                    Service.class,
                    Lease.class,
                    DaemonSet.class)
            .collect(Collectors.toMap(Class::getSimpleName, kind -> kind));

    @ParameterizedTest
    @MethodSource(Release.ALL)
    void everyObjectOpensWhole(Release release) throws IOException {
        KubernetesSerialization today = new KubernetesSerialization();
        List<JsonNode> objects = Release.filesIn(release.file("stored")).stream()
                .filter(file -> file.toString().endsWith(".yaml"))
                .map(Release::read)
                .flatMap(file -> file.has("items") ? file.get("items").valueStream() : Stream.of(file))
                .toList();
        assertThat(objects)
                .extracting(object -> object.path("kind").asText())
                .contains("Service", "Lease", "DaemonSet", "AddressClaim")
                .containsAll(release.kinds());
        for (JsonNode stored : objects) {
            HasMetadata read = today.unmarshal(
                    stored.toString(), KINDS.get(stored.path("kind").asText()));
            assertWhole(
                    read.getKind() + " " + read.getMetadata().getName(),
                    stored,
                    Release.YAML.readTree(today.asJson(read)));
        }
    }

    @ParameterizedTest
    @MethodSource(Release.ALL)
    void eachServiceStillTellsWhoGaveItsAddresses(Release release) {
        JsonNode services = Release.read(release.file("stored/services.yaml")).get("items");

        assertThat(services).isNotEmpty().allSatisfy(stored -> {
            Service service = Json.as(stored, Service.class);
            String name = service.getMetadata().getName();
            StatusTags tags = StatusTags.in(Services.findings(service));
            List<Ip> shown = Services.ingress(service).stream()
                    .map(each -> Ip.parse(each.getIp()))
                    .toList();
            assertThat(tags.assigned()).as(name).isEqualTo(name.equals("from-metallb") ? List.of() : shown);
            assertThat(tags.tunnel() != null).as(name).isEqualTo(name.equals("tunnelled"));
        });
    }

    @ParameterizedTest
    @MethodSource(Release.ALL)
    void everyStateFileOpensWhole(Release release, @TempDir Path folder) throws Exception {
        List<Path> files = Release.filesIn(release.file("stored")).stream()
                .filter(file -> file.toString().endsWith(".json"))
                .toList();
        assertThat(files).isNotEmpty();
        for (Path stored : files) {
            String name = stored.getFileName().toString();
            Path file = Files.copy(stored, folder.resolve(name));
            // The roles keep these classes to themselves.
            switch (name) {
                case "claims.json" -> rewriteThrough("io.fairlead.speaker.state.StateFile", file);
                case "routes.json" -> rewriteThrough("io.fairlead.speaker.bgp.RouteFile", file);
                case "leases.json" -> rewriteAs(Class.forName("io.fairlead.speaker.state.LeaseFeed$Content"), file);
                case "seen.json" -> rewriteAs(Witnessed.Seen.class, file);
                case "services.json" -> rewriteAs(Class.forName("io.fairlead.balancer.Picture"), file);
                default -> fail("Nothing reads " + name);
            }
            assertWhole(name, Release.read(stored), Release.read(file));
        }
    }

    private static void rewriteThrough(String reader, Path file) throws ReflectiveOperationException, IOException {
        Class<?> type = Class.forName(reader);
        Object stateFile = open(type.getDeclaredConstructor(Path.class)).newInstance(file.getParent());
        Object content = ((Optional<?>) open(type.getDeclaredMethod("read")).invoke(stateFile)).orElseThrow();
        Files.delete(file);
        open(type.getDeclaredMethod("write", content.getClass())).invoke(stateFile, content);
    }

    private static <T> void rewriteAs(Class<T> type, Path file) throws IOException {
        JsonFile<T> stateFile = new JsonFile<>(file, type);
        T content = stateFile.read(saved -> saved).orElseThrow();
        Files.delete(file);
        stateFile.write(content);
    }

    private static <T extends AccessibleObject> T open(T member) {
        member.setAccessible(true);
        return member;
    }

    /** Today's may have more fields, but not other values. */
    private static void assertWhole(String name, JsonNode stored, JsonNode written) {
        List<String> lost = new ArrayList<>();
        compare("", stored, written, lost);
        assertThat(lost).as("what %s loses", name).isEmpty();
    }

    private static void compare(String path, JsonNode stored, JsonNode written, List<String> lost) {
        if (stored.isObject() && written.isObject()) {
            stored.forEachEntry((key, value) -> compare(path + "/" + key, value, written.path(key), lost));
        } else if (stored.isArray() && written.isArray() && stored.size() == written.size()) {
            for (int i = 0; i < stored.size(); i++) {
                compare(path + "/" + i, stored.get(i), written.get(i), lost);
            }
        } else if (!stored.equals(written)) {
            lost.add(path + " was " + stored + ", and is " + (written.isMissingNode() ? "gone" : written));
        }
    }
}
