package io.fairlead.e2e.release;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.EndpointProbe;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.model.addresses.Ip;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs a release, and writes down its names and what it stores. It runs only when asked for by name. */
class RecordRelease extends ReleaseLabTest {
    static List<Release> unrecorded() {
        return Release.all().stream().filter(release -> !release.has("stored")).toList();
    }

    @ParameterizedTest
    @MethodSource("unrecorded")
    void record(Release release) throws Exception {
        recordSurface(release);
        installAfresh(release.tree());
        lab.fairlead.start();
        eventually().until(ReleaseLabTest::isParked);
        write(release, "stored/parked-balancer.yaml", balancerDaemonSet());

        try (Scene scene = new Scene(lab, release)) {
            scene.play();
            writeNames(release, "explain-keys", scene.explainKeys());
            writeNames(release, "metrics", scene.metrics());
            writeNames(release, "conditions", scene.conditions());
            writeNames(release, "marks", scene.marks());

            lab.apply(
                    "{apiVersion: fairlead.io/v1beta1, kind: EndpointProbe, metadata: {name: plain}, spec: {service: plain}}");
            eventually()
                    .until(
                            () -> api.resources(EndpointProbe.class)
                                    .inNamespace("default")
                                    .withName("plain")
                                    .require()
                                    .getStatus(),
                            status -> status != null && status.results().size() == lab.nodes.size());
            lab.applyFile(release.file("written/only-stored.yaml"));
            recordStateFiles(release, scene);
            for (Path crd : Release.filesIn(release.tree().resolve("charts/fairlead/crds"))) {
                String kind = Release.read(crd).at("/spec/names/plural").asText();
                store(release, kind, kind + "." + Names.GROUP);
            }
            store(release, "services", "services", "--field-selector=spec.type=LoadBalancer");
            store(release, "shadow-services", "services", "--namespace", Names.DEFAULT_NAMESPACE);
            store(release, "leases", "leases", "--namespace", Names.DEFAULT_NAMESPACE);
            scene.assertAnnotationsAreRead();
            recordTakeover(release);
        }
    }

    private static void recordSurface(Release release) throws IOException, ClassNotFoundException {
        Surface surface = new Surface(release.tree());
        writeNames(release, "commands", surface.commands());
        writeNames(release, "crd-fields", surface.crdFields());
        List<String> values = surface.chartValues(release.lines("written/values.txt"));
        assertCovered("", Release.read(release.tree().resolve("charts/fairlead/values.yaml")), values);
        writeNames(release, "chart-values", values);
        URL[] jars =
                release.jars().stream().map(jar -> Io.get(jar.toUri()::toURL)).toArray(URL[]::new);
        try (var loader = new URLClassLoader(jars, ClassLoader.getPlatformClassLoader())) {
            writeNames(release, "reasons", Surface.reasons(loader.loadClass(Reason.class.getName())));
        }
    }

    private static void assertCovered(String prefix, JsonNode defaults, List<String> values) {
        for (Map.Entry<String, JsonNode> value : defaults.properties()) {
            String name = prefix + value.getKey();
            // No user sets valuesVersion.
            if (!values.contains(name) && !name.equals("valuesVersion")) {
                assertThat(value.getValue().properties())
                        .as("%s, which values.txt must change", name)
                        .isNotEmpty();
                assertCovered(name + ".", value.getValue(), values);
            }
        }
    }

    private static void recordStateFiles(Release release, Scene scene) throws IOException {
        Host keeper = cluster.holder(cluster.awaitAnnounced(Gateways.LEASED));
        storeOnceItHas(release, stateFile(keeper), "Bound", "not-a-secret", "\"serviceProxy\":true");
        storeOnceItHas(release, scene.balancersStateFile(), "shadow-proxy-protocol");
        assertThat(Release.filesIn(stateFile(keeper).getParent()))
                .map(file -> file.getFileName().toString().replace(".next", ""))
                .as("the speaker's state files, each of which must be recorded")
                .allMatch(name -> release.has("stored/" + name));
    }

    private static void storeOnceItHas(Release release, Path file, String... texts) throws IOException {
        String saved = eventually()
                .ignoreExceptions()
                .until(() -> Files.readString(file), read -> Stream.of(texts).allMatch(read::contains));
        write(release, "stored/" + file.getFileName(), saved);
    }

    /** With no operator to accept it, the takeover stands only in the claim's status and in the new holder's file. */
    private static void recordTakeover(Release release) throws IOException {
        Ip address = cluster.awaitAnnounced("roaming");
        cluster.awaitGuarded(address, 1);
        Host standby = lab.node(cluster.placement(address).standbys().getFirst());
        lab.fairlead.operator().stop();
        lab.lan.cut(cluster.holder(address));
        eventually().until(() -> cluster.claim(address).getStatus().node().equals(standby.name()));
        store(release, "taken-over", "addressclaim/" + address.resourceName());
        eventually()
                .until(() -> Release.entriesIn(stateFile(standby))
                        .get("claim " + address)
                        .at("/status/node")
                        .asText()
                        .equals(standby.name()));
        write(release, "stored/taken-over.jsonl", Files.readString(stateFile(standby)));
        lab.fairlead.startOperator();
        eventually().until(() -> cluster.holder(address).equals(standby));
        store(release, "takeover-accepted", "addressclaim/" + address.resourceName());
        lab.lan.reconnect(lab.nodes.toArray(Host[]::new));
    }

    private static void store(Release release, String name, String... what) throws IOException {
        write(
                release,
                "stored/" + name + ".yaml",
                Host.CONTROL.sh("kubectl get --output=yaml --show-managed-fields " + String.join(" ", what)));
    }

    private static void writeNames(Release release, String list, List<String> names) throws IOException {
        write(release, "names/" + list + ".txt", String.join("\n", new TreeSet<>(names)) + "\n");
    }

    private static void write(Release release, String name, String text) throws IOException {
        assertThat(text)
                .as("%s, which must hold no path of this machine", name)
                .doesNotContain(Lab.CHECKOUT + "/", release.tree().toString());
        Path file = release.file(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }
}
