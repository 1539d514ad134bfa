package io.fairlead.cli;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.cli.diagnosis.Installation;
import io.fairlead.kube.readers.Json;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.annotations.NodeReport.ServiceProxy;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An installation, described in a few words. */
public final class Sketch {
    private final List<Installation.Pool> pools = new ArrayList<>();
    private final List<Installation.NodeView> nodes = new ArrayList<>();
    private final List<Installation.SpeakerView> speakers = new ArrayList<>();
    private final List<Installation.Claim> claims = new ArrayList<>();
    private final Map<String, AdvertisementSpec> advertisements = new HashMap<>();

    /** Each node is its name and any traits, such as "a cordoned; b". */
    public Sketch(String described) {
        for (String node : described.split("; *", -1)) {
            List<String> words = List.of(node.split(" ", -1));
            String name = words.getFirst();
            nodes.add(new Installation.NodeView(
                    name,
                    Map.of(
                            "kubernetes.io/hostname",
                            name,
                            words.contains("excluded") ? Names.EXCLUDE_NODE_LABEL : "role",
                            "edge"),
                    words.contains("cordoned"),
                    words.contains("notReady"),
                    words.contains("noNetwork")));
            if (!words.contains("mute")) {
                speakers.add(new Installation.SpeakerView(
                        name,
                        List.of(),
                        words.contains("silent"),
                        words.contains("noProxy") ? ServiceProxy.Absent : ServiceProxy.Healthy));
            }
        }
    }

    public Sketch pool(String name, long usedIpv4, long freeIpv4) {
        pools.add(new Installation.Pool(
                name,
                Map.of("tier", "gold"),
                usedIpv4,
                freeIpv4,
                Finding.of("Ready", Reason.PoolReady, "Ready."),
                List.of(new Installation.FamilyUse(Family.IPv4, usedIpv4, freeIpv4)),
                false));
        return this;
    }

    public Sketch advertise(String spec) {
        byte[] yaml = ("{" + spec + "}").getBytes(StandardCharsets.UTF_8);
        advertisements.put("ad", Json.as(YamlDocuments.parse("spec", yaml).getFirst(), AdvertisementSpec.class));
        return this;
    }

    /** Gives the Service one more address of the pool lan. */
    public Sketch claim(String service, String holder, String... standbys) {
        claims.add(new Installation.Claim(
                Ip.parse("10.0.0.1").plus(claims.size()).toString(),
                "lan",
                List.of(service),
                true,
                holder,
                "eth0",
                List.of(standbys),
                List.of(),
                null));
        return this;
    }

    public Installation installation() {
        return new Installation(
                OperatorState.Running, true, pools, speakers, nodes, claims, advertisements, Installation.Bgp.NONE, List.of());
    }
}
