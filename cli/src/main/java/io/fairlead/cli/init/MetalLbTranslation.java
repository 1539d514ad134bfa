package io.fairlead.cli.init;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.fabric8.kubernetes.client.CustomResource;
import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.L2Advertisement;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.model.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Turns MetalLB's objects into Fairlead's with the same meaning, and names whatever has no counterpart. */
final class MetalLbTranslation {
    static final String GROUP = "metallb.io";

    private static final Pattern NAME = Pattern.compile("[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?");

    private final Map<String, IPAddressPool> pools = new TreeMap<>();
    private final Map<String, L2Advertisement> advertisements = new TreeMap<>();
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

    static boolean selects(L2Advertisement advertisement, IPAddressPool pool) {
        return advertisement
                .getSpec()
                .selects(pool.getMetadata().getName(), pool.getMetadata().getLabels());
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
                case "ipaddresspool", "l2advertisement" -> {
                    if (!metalLbs) {
                        notes.add(title + " is left out: its apiVersion is not " + GROUP + "/v1beta1.");
                    } else if (kind.equalsIgnoreCase("IPAddressPool")) {
                        sawIpAddressPool = true;
                        put(pools, name, object, pool(title, object.path("spec")));
                    } else {
                        put(advertisements, name, object, advertisement(title, object.path("spec")));
                    }
                }
                case "addresspool" ->
                    faults.add(title + " is of a kind that MetalLB has retired. Rewrite it as an IPAddressPool.");
                case "" -> faults.add("A document has no kind, and is left out.");
                case "bgpadvertisement", "bgppeer", "bfdprofile", "community" ->
                    notes.add(title + " is not supported: Fairlead announces by ARP and NDP, and has no BGP.");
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

    private L2Advertisement advertisement(String title, JsonNode typed) {
        L2Advertisement advertisement = new L2Advertisement();
        advertisement.setSpec(read(title, typed, AdvertisementSpec.class));
        return advertisement;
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
            if (advertisements.values().stream().noneMatch(each -> selects(each, pool))) {
                silence(pool);
            }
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
        return new Draft(List.copyOf(pools.values()), List.copyOf(advertisements.values()), notes, faults);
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
            listed.addAll(MetalLbConfig.read(config, notes, faults));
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
        if (Boolean.FALSE.equals(listed.spec().announce())) {
            noteSilence(name, "its protocol is bgp");
        }
    }

    /** MetalLB is silent about a pool that no L2Advertisement selects, whereas Fairlead would announce it. */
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
        noteSilence(pool.getMetadata().getName(), "no L2Advertisement selects it");
    }

    private void noteSilence(String pool, String reason) {
        notes.add(
                "IPAddressPool %s gets announce: false, because %s. Its Services keep their addresses, but something else must route them to the nodes."
                        .formatted(Text.quote(pool), reason));
    }
}
