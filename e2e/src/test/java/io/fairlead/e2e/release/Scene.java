package io.fairlead.e2e.release;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.e2e.lab.Balancers;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Daemon;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A cluster that has one of everything, served by whichever Fairlead the lab uses, and the names that it shows. */
final class Scene implements AutoCloseable {
    private static final Ip STRANGERS = Ip.parse("198.18.20.19");
    private static final String PIN = "fairlead.io/node";

    private final Lab lab;
    private final Cluster cluster;
    private final Release release;
    private final Balancers balancers;
    private final Host stranger;
    private final Host node;
    private final List<Daemon> tunnels = new ArrayList<>();
    private Optional<Gateways> gateways = Optional.empty();

    Scene(Lab lab, Release release) {
        this.lab = lab;
        this.release = release;
        cluster = new Cluster(lab);
        balancers = new Balancers(lab);
        node = lab.node("node3");
        stranger = lab.lan.addHost("stranger", 51);
        stranger.sh("ip address add " + STRANGERS + "/16 dev eth0");
        node.sh("ip address add 198.18.20.18/32 dev lo");
    }

    void play() {
        lab.fairlead.operator().stop();
        lab.pods.start("web", "web", node);
        lab.applyFile(release.file("written/served.yaml"));
        lab.applyFile(release.file("written/rest.yaml"));
        gateways = Gateways.of(lab, release);
        giveAddress("adopted", "198.18.20.17");
        giveAddress("from-metallb", "198.18.26.1");
        // So that the node whose kernel has an address is not the one to check it.
        lab.kubectl("cordon", node.name());
        lab.fairlead.start();

        Stream.of("plain", "dual-stack", "shared-a", "shared-b", "roaming", "outside-pools", "adopted")
                .forEach(cluster::awaitAnnounced);
        assertThat(cluster.addresses("adopted")).containsExactly(Ip.parse("198.18.20.17"));
        lab.kubectl("delete", "flpool", "deleted");
        cluster.awaitReason("outside-pools", Names.ADDRESS_ASSIGNED, Reason.AssignedOutsidePools);
        cluster.awaitReason("from-metallb", Names.ADDRESS_ASSIGNED, Reason.AddressOutsidePools);
        assertThat(cluster.addresses("from-metallb")).containsExactly(Ip.parse("198.18.26.1"));
        cluster.awaitReason("refused", Names.ADDRESS_ASSIGNED, Reason.PoolNotFound);

        cluster.awaitReason("node-conflict", Names.ANNOUNCED, Reason.AddressConflict);
        cluster.awaitReason("local-without-pods", Names.ANNOUNCED, Reason.NoLocalEndpoints);
        cluster.awaitReason("ports-released", Names.NODE_PORTS_READY, Reason.NodePortsReleased);
        cluster.awaitReason("ports-moved", Names.NODE_PORTS_READY, Reason.NodePortsOpen);
        cluster.awaitReason("ports-moved", Names.ANNOUNCED, Reason.AnnouncementOff);

        gateways.ifPresent(Gateways::awaitServed);
        assertPinsHold();
        askForTheStrangersAddress();

        balancers.startOn(lab.nodes);
        cluster.awaitPage(balancers.awaitRoute("balanced"), 80);
        balancers.awaitRoute("proxy-protocol");
        tunnels.add(lab.client.start(
                "tunnel",
                Map.of("COMPUTERNAME", "laptop"),
                List.of(lab.fairlead.launcher().toString(), "tunnel")));
        cluster.awaitReason("tunnelled", Names.ADDRESS_ASSIGNED, Reason.Assigned);
    }

    private void assertPinsHold() {
        for (Service service : lab.api.services().inNamespace("default").list().getItems()) {
            String pin = service.getMetadata().getAnnotations().get(PIN);
            if (pin != null) {
                Ip address = cluster.awaitAnnounced(service.getMetadata().getName());
                eventually().until(() -> cluster.holder(address).name(), pin::equals);
            }
        }
    }

    Path balancersStateFile() {
        return Lab.WORK.resolve(balancers.on(node).name() + "/var/lib/fairlead/services.json");
    }

    /** Not with the rest, because a speaker of af3645a that has just started may hear the stranger too late. */
    private void askForTheStrangersAddress() {
        Service service = Manifests.service("blocked");
        service.getMetadata().getAnnotations().put(Names.ADDRESSES, STRANGERS.toString());
        lab.api.resource(service).create();
        cluster.awaitReason("blocked", Names.ANNOUNCED, Reason.AddressConflict);
        assertThat(cluster.claim(STRANGERS).getStatus().state()).isEqualTo(ClaimStatus.State.Blocked);
    }

    private void giveAddress(String service, String address) {
        lab.kubectl(
                "patch",
                "service/" + service,
                "--subresource=status",
                "--patch={\"status\":{\"loadBalancer\":{\"ingress\":[{\"ip\":\"" + address + "\"}]}}}");
    }

    private Stream<JsonNode> objects(String kinds) {
        return parse(lab.kubectl("get", kinds, "--all-namespaces", "--output=json"))
                .path("items")
                .valueStream();
    }

    private static JsonNode parse(String json) {
        return Io.get(() -> Release.YAML.readTree(json));
    }

    /** Each type, with the statuses and reasons that it has here. */
    List<String> conditions() {
        return objects("services,flpools,flclaims,flpeers,flbgp,flleases")
                .flatMap(object -> object.at("/status/conditions")
                        .valueStream()
                        .map(condition -> Stream.of("type", "status", "reason")
                                .map(field -> " " + condition.path(field).asText())
                                .reduce(object.path("kind").asText(), String::concat)))
                // A tag's type ends in an address or the like, which differs from run to run.
                .map(line -> line.replaceFirst("(\\.fairlead\\.io/)\\S+", "$1*"))
                .toList();
    }

    /** The annotations and labels that Fairlead has written. */
    List<String> marks() {
        List<String> written = new ArrayList<>(release.lines("written/annotations.txt"));
        written.addAll(List.of(PIN, Names.HOSTNAME));
        return objects("services,leases,flclaims,flspeakers,flleases")
                .flatMap(object -> Stream.of("annotations", "labels")
                        .flatMap(sort -> object.path("metadata")
                                .path(sort)
                                .propertyStream()
                                .map(Map.Entry::getKey)
                                .filter(key -> key.startsWith(Names.GROUP) && !written.contains(key))
                                .map(key -> object.path("kind").asText() + " " + sort + " " + key)))
                .toList();
    }

    /** Each metric with its labels, and the values of those labels that have a fixed set. */
    List<String> metrics() {
        return Stream.of(
                        scrape("operator", Host.CONTROL, "127.0.0.1:7480"),
                        scrape("speaker", node, "127.0.0.1:7481"),
                        scrape(
                                "balancer",
                                node,
                                balancers.on(node).host().ipv4().withPort(7482)))
                .flatMap(lines -> lines)
                .toList();
    }

    private static Stream<String> scrape(String role, Host from, String address) {
        return from.run("curl", "--silent", "--fail", "--max-time", "20", "http://" + address + "/metrics")
                .lines()
                .filter(line -> !line.startsWith("# HELP"))
                .map(line ->
                        line.startsWith("#") ? line.replace("# TYPE ", "") : line.substring(0, line.lastIndexOf(' ')))
                .map(line -> line.replaceAll(
                        line.startsWith("fairlead_service_")
                                ? "(\\w+)=\"[^\"]*\""
                                : "(pool|service|pod|node|address|holder|peer|speaker|version)=\"[^\"]*\"",
                        "$1"))
                .map(line -> role + " " + line);
    }

    /** The path and type of each value. */
    List<String> explainKeys() {
        List<String> keys = new ArrayList<>();
        addKeys("cluster", explain(), keys);
        Stream.of("plain", "refused", "tunnelled", "alias").forEach(name -> addKeys("service", explain(name), keys));
        if (gateways.isPresent()) {
            Stream.of(Gateways.ROUTED.getFirst(), Gateways.LEASED)
                    .forEach(name -> addKeys("service", explain(name), keys));
        }
        return keys;
    }

    private JsonNode explain(String... service) {
        // The exit code is 1 where there is a fault to tell of.
        return parse(lab.client
                .attempt(Stream.concat(
                                Stream.of(lab.fairlead.launcher().toString(), "explain", "--output=json", "--wait=30"),
                                Stream.of(service))
                        .toArray(String[]::new))
                .output());
    }

    private static void addKeys(String path, JsonNode value, List<String> keys) {
        keys.add(path + ": " + value.getNodeType());
        value.forEachEntry((key, inner) -> addKeys(path + "." + key, inner, keys));
        if (value.isArray()) {
            value.forEach(inner -> addKeys(path + "[]", inner, keys));
        }
    }

    /** Only an annotation that is read can be refused for its value. */
    void assertAnnotationsAreRead() {
        List<String> annotations = release.lines("written/annotations.txt");
        for (String annotation : annotations) {
            Service service = Manifests.bareService("bad-" + annotations.indexOf(annotation), Family.IPv4);
            service.getMetadata().getAnnotations().put(annotation, "x".repeat(300));
            lab.api.resource(service).create();
        }
        eventually()
                .untilAsserted(() -> assertThat(annotations.stream()
                                .filter(annotation -> !String.valueOf(
                                                cluster.service("bad-" + annotations.indexOf(annotation))
                                                        .getStatus())
                                        .contains("reason=InvalidAnnotation")))
                        .as("the annotations of release %s that are not read", release)
                        .isEmpty());
    }

    @Override
    public void close() {
        tunnels.forEach(Daemon::kill);
        balancers.close();
        gateways.ifPresent(Gateways::close);
        lab.lan.remove(stranger);
        node.sh("ip address delete 198.18.20.18/32 dev lo");
        lab.kubectl("uncordon", node.name());
    }
}
