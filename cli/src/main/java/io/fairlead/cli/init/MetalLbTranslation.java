package io.fairlead.cli.init;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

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
import io.fairlead.model.text.Spelling;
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

    private static final List<String> KINDS =
            List.of("ipaddresspool", "l2advertisement", "bgpadvertisement", "bgppeer", "bfdprofile", "community");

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
        String apiVersion = Text.name(object.path("apiVersion").asText());
        boolean metalLbs = apiVersion.startsWith(GROUP + "/");
        if (KINDS.contains(Text.name(kind))) {
            if (metalLbs) {
                try {
                    translate(kind, name, title, object);
                } catch (IllegalArgumentException bad) {
                    faults.add(title + " is left out: " + bad.getMessage() + ".");
                }
            } else {
                notes.add(title + " is left out: its apiVersion is not " + GROUP + "/v1beta1.");
            }
        } else if (kind.isEmpty()) {
            // Helm's values, a kustomization and a list of patches have no kind either.
            boolean manifest = metalLbs || object.has("spec");
            (manifest ? faults : notes).add("A document has no kind, and is left out.");
        } else if (metalLbs && kind.equalsIgnoreCase("AddressPool")) {
            faults.add(title + " is of a kind that MetalLB has retired. Rewrite it as an IPAddressPool.");
        } else if (metalLbs && Spelling.nearest(kind, KINDS).isPresent()) {
            faults.add(title + " is left out: it is no kind of MetalLB's configuration. Check the spelling.");
        } else if (apiVersion.contains(GROUP + "/")) {
            notes.add(title + " is passed over, since Fairlead has no such kind.");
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
                spec.addresses().stream().map(PoolAddresses::normalise).toList();
        IPAddressPool pool = new IPAddressPool();
        pool.setSpec(PoolSpec.fromMetalLb(addresses, spec.autoAssign(), spec.avoidBuggyIPs(), spec.serviceAllocation()));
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
        for (JsonNode labels : spec.findValues("matchLabels")) {
            labels.propertyStream()
                    .filter(label -> label.getValue().isNull())
                    .forEach(label -> notes.add(
                            "%s: the label %s has no value, so the API server left it out of the selector. Write \"\" for an empty value."
                                    .formatted(title, Text.quote(label.getKey()))));
            labels.properties().removeIf(label -> label.getValue().isNull());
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
                        .put(label.getKey(), label.getValue().asText("")));
        T earlier = byName.putIfAbsent(name, resource);
        if (earlier != null && !earlier.getSpec().equals(resource.getSpec())) {
            throw new IllegalArgumentException("an earlier one has the same name, and Fairlead's have no namespace");
        }
    }

    private Draft finish() {
        dropOwnersLabels();
        pools.values().stream()
                .filter(pool -> settings().stream().noneMatch(each -> Draft.selects(each, pool)))
                .forEach(this::silence);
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
        notes.addAll(MetalLbDifferences.in(new Resources(all())));
        return new Draft(
                List.copyOf(pools.values()),
                settings(),
                notes.stream().distinct().toList(),
                faults);
    }

    private void dropOwnersLabels() {
        advertisements.values().removeIf(each -> selectsNothing(each, AdvertisementSpec.class, each.getSpec()));
        bgpAdvertisements
                .values()
                .removeIf(each -> selectsNothing(
                        each, BgpAdvertisementSpec.class, each.getSpec().selection()));
        String dropped = all().stream()
                .flatMap(each -> OwnersLabels.removeFrom(each).stream())
                .distinct()
                .sorted()
                .map(Text::quote)
                .collect(joining(", "));
        if (!dropped.isEmpty()) {
            notes.add("These labels are dropped, because the tool that set them would take Fairlead's resources"
                    + " for MetalLB's, and prune them: " + dropped + ".");
        }
    }

    private <S> boolean selectsNothing(CustomResource<S, ?> advertisement, Class<S> type, AdvertisementSpec selection) {
        if (OwnersLabels.selectByName(advertisement, type, selection, pools.values())) {
            return false;
        }
        notes.add(Resources.title(advertisement) + " is left out, because it selects no pool.");
        return true;
    }

    private List<HasMetadata> all() {
        return Stream.concat(pools.values().stream(), settings().stream()).toList();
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
        // These versions sent both families to every peer.
        Resources translated = new Resources(all());
        peers.values().stream()
                .filter(peer -> !translated.familiesLeftOut(peer).isEmpty())
                .forEach(Resources::carryBothFamilies);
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
        pool.setSpec(Resources.edited(pool.getSpec(), PoolSpec.class, spec -> spec.put("announce", false)));
        notes.add(
                "IPAddressPool %s gets announce: false, because no advertisement selects it. Its Services keep their addresses, but something else must route them to the nodes."
                        .formatted(Text.quote(pool.getMetadata().getName())));
    }
}
