package io.fairlead.cli;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.cli.diagnosis.Installation;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.Fitness;
import io.fairlead.cluster.facts.KubernetesNode;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.TestFacts;
import io.fairlead.kube.readers.Claims;
import io.fairlead.kube.readers.Json;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.annotations.ServiceClasses;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** An installation, described in a few words. */
public final class Sketch {
    public static final Link LINK =
            new Link("eth0", Mac.parse("02:00:00:00:00:01"), List.of(Subnet.parse("192.0.2.11/24")), true, List.of());

    public OperatorState operator = OperatorState.Running;
    public Installation.Bgp bgp = new Installation.Bgp(List.of(), Map.of());
    public final NavigableMap<String, NodeFacts> speakers = new TreeMap<>();
    public final Set<String> heard = new HashSet<>();
    public final List<String> unread = new ArrayList<>();
    public final List<Claim> claims = new ArrayList<>();
    private final List<Installation.Pool> pools = new ArrayList<>();
    private final List<KubernetesNode> nodes = new ArrayList<>();
    private final Map<String, AdvertisementSpec> advertisements = new HashMap<>();

    /** Each node is its name and any traits, such as "a cordoned; b". */
    public Sketch(String described) {
        for (String node : described.isEmpty() ? new String[0] : described.split("; *", -1)) {
            List<String> words = List.of(node.split(" ", -1));
            String name = words.getFirst();
            Map<String, String> labels = Map.of(
                    "kubernetes.io/hostname",
                    name,
                    words.contains("excluded") ? Names.EXCLUDE_NODE_LABEL : "role",
                    "edge");
            nodes.add(new KubernetesNode(
                    name,
                    labels,
                    words.contains("cordoned"),
                    List.of(),
                    words.contains("notReady") ? KubernetesNode.Readiness.NOT_READY : KubernetesNode.Readiness.READY,
                    words.contains("noNetwork"),
                    false));
            Fitness.Flaw flaw = words.contains("noNetwork")
                    ? Fitness.Flaw.NETWORK_UNAVAILABLE
                    : words.contains("noProxy") ? Fitness.Flaw.PROXY_SILENT : null;
            Fitness fitness = new Fitness(flaw, false, null, Set.of(), null);
            NodeFacts.Health health = words.contains("silent")
                    ? NodeFacts.Health.SILENT
                    : words.contains("cutOff") ? NodeFacts.Health.CUT_FROM_API : NodeFacts.Health.RESPONSIVE;
            if (words.contains("cutOff")) {
                heard.add(name);
            }
            if (!words.contains("mute")) {
                speakers.put(
                        name,
                        TestFacts.node(name)
                                .labels(labels)
                                .cordoned(words.contains("cordoned"))
                                .links(
                                        words.contains("far")
                                                ? new Link("eth0", LINK.mac(), List.of(), true, List.of())
                                                : LINK)
                                .health(health)
                                .fitness(words.contains("rulesKept") ? fitness.withRulesKept() : fitness)
                                .build());
            }
        }
    }

    public static <T> T read(String yaml, Class<T> type) {
        return Json.as(
                YamlDocuments.parse("test", yaml.getBytes(StandardCharsets.UTF_8))
                        .getFirst(),
                type);
    }

    public Sketch pool(String name, long usedIpv4, long freeIpv4) {
        pools.add(new Installation.Pool(
                name,
                Map.of("tier", "gold"),
                usedIpv4,
                freeIpv4,
                Finding.of("Ready", Reason.PoolReady, "Ready."),
                List.of(new Installation.FamilyUse(Family.IPv4, usedIpv4, freeIpv4)),
                false,
                null));
        return this;
    }

    public Sketch advertise(String spec) {
        advertisements.put("ad", read("{" + spec + "}", AdvertisementSpec.class));
        return this;
    }

    /** Gives the Service, as namespace/name, one more address of the pool lan. */
    public Sketch claim(String service, String holder) {
        return claim(Ip.parse("192.0.2.1").plus(claims.size()).toString(), "lan", service, holder, null);
    }

    /** The holder, if there is one, has reported. */
    public Sketch claim(String address, String pool, String service, String holder, ClaimRoutes routes) {
        String[] name = service.split("/", -1);
        AddressClaim claim = read(
                """
                metadata: {name: "%s", resourceVersion: "1"}
                spec:
                  {address: "%s", pool: %s, announce: true, services: [{namespace: %s, name: %s, uid: u}],
                   placement: {holder: %s, term: 1}}
                """.formatted(Ip.parse(address).resourceName(), address, pool, name[0], name[1], holder),
                AddressClaim.class);
        claim.setSpec(claim.getSpec().withRoutes(routes));
        if (holder != null) {
            claim.setStatus(new ClaimStatus(holder, "eth0", 1, ClaimStatus.State.Announced, null, null, List.of()));
        }
        claims.add(Claims.facts(claim));
        return this;
    }

    public Installation installation() {
        return new Installation(
                operator,
                ServiceClasses.DEFAULT,
                operator != OperatorState.Absent,
                pools,
                speakers,
                heard,
                nodes,
                Installation.byService(claims.stream()),
                advertisements,
                bgp,
                unread,
                Installation.ownersAmong(speakers));
    }
}
