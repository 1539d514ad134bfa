package io.fairlead.cli.init;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.CustomResource;
import io.fairlead.api.checks.PeerReader;
import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.api.v1beta1.BFDProfile;
import io.fairlead.api.v1beta1.BGPAdvertisement;
import io.fairlead.api.v1beta1.BGPPeer;
import io.fairlead.api.v1beta1.BfdSpec;
import io.fairlead.api.v1beta1.BgpAdvertisementSpec;
import io.fairlead.api.v1beta1.Community;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.L2Advertisement;
import io.fairlead.api.v1beta1.PeerSpec;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns MetalLB's objects into Fairlead's with the same meaning, and names whatever has no counterpart. */
final class MetalLbTranslation {
    static final String GROUP = "metallb.io";

    private static final Pattern NAME = Pattern.compile("[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?");

    private final Map<String, IPAddressPool> pools = new TreeMap<>();
    private final Map<String, L2Advertisement> advertisements = new TreeMap<>();
    private final Map<String, Community> communities = new TreeMap<>();
    private final Map<String, BFDProfile> profiles = new TreeMap<>();
    private final Map<String, BGPPeer> peers = new TreeMap<>();
    private final Map<String, BGPAdvertisement> bgpAdvertisements = new TreeMap<>();
    private final List<String> notes = new ArrayList<>();
    private final List<String> faults = new ArrayList<>();
    private final List<JsonNode> configs = new ArrayList<>();
    private boolean sawIpAddressPool;

    private MetalLbTranslation() {}

    static Draft of(List<JsonNode> objects) {
        MetalLbTranslation translation = new MetalLbTranslation();
        objects.forEach(translation::add);
        return translation.finish();
    }

    private void add(JsonNode object) {
        String kind = object.path("kind").asText().strip();
        String name = object.at("/metadata/name").asText("").strip().toLowerCase(Locale.ROOT);
        String title = Text.oneLine(kind, 60) + " " + Text.quote(name);
        if (MetalLbConfig.isIn(object)) {
            configs.add(object);
            return;
        }
        boolean metalLbs = object.path("apiVersion")
                .asText()
                .strip()
                .toLowerCase(Locale.ROOT)
                .startsWith(GROUP + "/");
        try {
            switch (kind.toLowerCase(Locale.ROOT)) {
                case "ipaddresspool", "l2advertisement", "bgpadvertisement", "bgppeer", "bfdprofile", "community" -> {
                    if (!metalLbs) {
                        notes.add(title + " is left out: its apiVersion is not " + GROUP + "/v1beta1.");
                    } else {
                        translate(kind, name, title, object);
                    }
                }
                case "addresspool" ->
                    faults.add(title + " is of a kind that MetalLB has retired. Rewrite it as an IPAddressPool.");
                case "" -> faults.add("A document has no kind, and is left out.");

                default -> {
                    if (metalLbs) {
                        faults.add(
                                title + " is left out: it is no kind of MetalLB's configuration. Check the spelling.");
                    }
                }
            }
        } catch (IllegalArgumentException bad) {
            faults.add(title + " is left out: " + bad.getMessage() + ".");
        }
    }

    private void translate(String kind, String name, String title, JsonNode object) {
        JsonNode spec = object.path("spec");
        switch (kind.toLowerCase(Locale.ROOT)) {
            case "ipaddresspool" -> {
                sawIpAddressPool = true;
                put(pools, name, object, pool(title, spec));
            }
            case "l2advertisement" ->
                put(
                        advertisements,
                        name,
                        object,
                        Draft.named(name, new L2Advertisement(), read(title, spec, AdvertisementSpec.class)));
            case "bgpadvertisement" ->
                put(
                        bgpAdvertisements,
                        name,
                        object,
                        Draft.named(name, new BGPAdvertisement(), read(title, spec, BgpAdvertisementSpec.class)));
            case "bfdprofile" ->
                put(profiles, name, object, Draft.named(name, new BFDProfile(), read(title, spec, BfdSpec.class)));
            case "community" ->
                put(
                        communities,
                        name,
                        object,
                        Draft.named(name, new Community(), read(title, spec, Community.Spec.class)));
            default -> {
                PeerSpec peer = read(
                        title, MetalLbPeer.tidied(spec, note -> notes.add(title + ": " + note + ".")), PeerSpec.class);
                PeerReader.read(name, peer, null, "");
                put(peers, name, object, Draft.named(name, new BGPPeer(), peer));
            }
        }
    }

    private IPAddressPool pool(String title, JsonNode typed) {
        PoolSpec spec = read(title, typed, PoolSpec.class);
        int entries = typed.path("addresses").size();
        if (entries < 1 || entries > PoolSpec.MAX_ENTRIES) {
            throw new IllegalArgumentException("spec.addresses must have 1 to " + PoolSpec.MAX_ENTRIES + " entries");
        }
        List<String> addresses =
                spec.addresses().stream().map(PoolEntry::normalise).toList();
        IPAddressPool pool = new IPAddressPool();
        pool.setSpec(new PoolSpec(
                addresses, spec.autoAssign(), spec.avoidBuggyIPs(), spec.serviceAllocation(), null, null, null));
        return pool;
    }

    private <T> T read(String title, JsonNode spec, Class<T> type) {
        for (JsonNode requirement : spec.findValues("matchExpressions").stream()
                .flatMap(JsonNode::valueStream)
                .toList()) {
            if (!requirement.hasNonNull("key") || !requirement.hasNonNull("operator")) {
                throw new IllegalArgumentException("each of matchExpressions needs a key and an operator");
            }
        }
        return SpecReader.read(
                spec,
                type,
                field -> notes.add(title + ": the field " + Text.quote(field) + " is not supported, and is left out."));
    }

    /** Labels are kept, because advertisements select pools by them. */
    private static <T extends CustomResource<?, ?>> void put(
            Map<String, T> byName, String name, JsonNode source, T resource) {
        if (name.isEmpty()) {
            throw new IllegalArgumentException("it has no metadata.name");
        }
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("a name has at most 253 of a-z, 0-9, dashes and dots");
        }
        resource.getMetadata().setName(name);
        source.at("/metadata/labels")
                .properties()
                .forEach(label -> resource.getMetadata()
                        .getLabels()
                        .put(label.getKey(), label.getValue().asText()));
        T earlier = byName.putIfAbsent(name, resource);
        if (earlier != null && !earlier.getSpec().equals(resource.getSpec())) {
            throw new IllegalArgumentException("an earlier one has the same name, and Fairlead's have no namespace");
        }
    }

    private Draft finish() {
        for (IPAddressPool pool : pools.values()) {
            if (settings().stream().noneMatch(each -> Draft.selects(each, pool))) {
                silence(pool);
            }
            pool.getSpec().addresses().stream()
                    .flatMap(entry -> AddressRange.remarkOnHostBits(entry).stream())
                    .forEach(remark -> notes.add(
                            "IPAddressPool %s: %s MetalLB chose from the whole network, and Services keep what they have."
                                    .formatted(Text.quote(pool.getMetadata().getName()), remark)));
        }
        if (advertisements.values().stream()
                .anyMatch(each -> each.getSpec().interfaces().isEmpty())) {
            notes.add(
                    "Where no interface is named, MetalLB answers on all, and Fairlead on the one in the pool's subnet or else the one with the default route. If clients are on a segment where the nodes have no address, name that interface in the L2Advertisement.");
        }
        if (sawIpAddressPool) {
            configs.forEach(this::passOver);
        } else {
            addConfigs();
        }
        if (pools.isEmpty() && faults.isEmpty()) {
            faults.add("Found no IPAddressPool of " + GROUP + ", and no ConfigMap with address-pools."
                    + " \"kubectl get ipaddresspools.metallb.io --all-namespaces\" lists a cluster's."
                    + " If MetalLB 0.12 or older has its ConfigMap in an unusual place, give that as a file.");
        }
        if (!peers.isEmpty()) {
            notes.add(
                    "A router takes one session from each node, so Fairlead's stay down until MetalLB's speakers have stopped.");
        }
        return new Draft(List.copyOf(pools.values()), settings(), notes, faults);
    }

    /** Each comes after those that it refers to. */
    private List<HasMetadata> settings() {
        return Stream.of(communities, profiles, peers, bgpAdvertisements, advertisements)
                .<HasMetadata>flatMap(byName -> byName.values().stream())
                .toList();
    }

    /** No version of MetalLB reads both, and an upgrade leaves the ConfigMap behind. */
    private void passOver(JsonNode config) {
        notes.add(
                "Left out %s, because there are IPAddressPools, and a MetalLB that reads those ignores it. If you run 0.12 or older, give it alone as a file."
                        .formatted(MetalLbConfig.title(config)));
    }

    private void addConfigs() {
        List<MetalLbConfig.Pool> listed = new ArrayList<>();
        for (JsonNode config : configs) {
            notes.add("Read " + MetalLbConfig.title(config) + ", in the format of MetalLB 0.12 and older.");
            MetalLbConfig.Content content = MetalLbConfig.read(config, notes, faults);
            listed.addAll(content.pools());
            content.resources().forEach(this::add);
        }
        Map<String, String> names =
                PoolNames.of(listed.stream().map(MetalLbConfig.Pool::name).toList());
        listed.forEach(each -> addListed(each, requireNonNull(names.get(each.name()))));
    }

    private void addListed(MetalLbConfig.Pool listed, String name) {
        IPAddressPool pool = new IPAddressPool();
        pool.setSpec(listed.spec());
        try {
            put(pools, name, MissingNode.getInstance(), pool);
        } catch (IllegalArgumentException bad) {
            faults.add(listed.title() + " is left out: " + bad.getMessage() + ".");
            return;
        }
        // The operator ignores letter case in the annotation.
        if (!name.equals(listed.name().toLowerCase(Locale.ROOT))) {
            notes.add(
                    "%s is named %s, because an object cannot have its name. Change the address-pool annotation of Services that ask for it."
                            .formatted(listed.title(), Text.quote(name)));
        }
        if (listed.advertisements() != null) {
            MetalLbBgpSections.advertisements(name, listed.advertisements()).forEach(this::add);
        }
    }

    /** MetalLB is silent about a pool that no advertisement selects, whereas Fairlead would announce it. */
    private void silence(IPAddressPool pool) {
        PoolSpec spec = pool.getSpec();
        pool.setSpec(new PoolSpec(
                spec.addresses(),
                spec.autoAssign(),
                spec.avoidBuggyIPs(),
                spec.serviceAllocation(),
                null,
                false,
                null));
        notes.add(
                "IPAddressPool %s gets announce: false, because no advertisement selects it. Its Services keep their addresses, but something else must route them to the nodes."
                        .formatted(Text.quote(pool.getMetadata().getName())));
    }
}
