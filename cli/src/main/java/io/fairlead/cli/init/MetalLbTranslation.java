package io.fairlead.cli.init;

import static io.fairlead.cli.init.Draft.named;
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
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns MetalLB's objects into Fairlead's with the same meaning, and names whatever has no counterpart. */
final class MetalLbTranslation {
    static final String GROUP = "metallb.io";

    private static final Pattern NAME = Pattern.compile("[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?");

    private static final List<String> KINDS =
            List.of("ipaddresspool", "l2advertisement", "bgpadvertisement", "bgppeer", "bfdprofile", "community");

    private final Resources translated = new Resources(List.of());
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
        String apiVersion = Text.name(object.path("apiVersion").asText());
        boolean metalLbs = apiVersion.startsWith(GROUP + "/");
        if (MetalLbConfig.isIn(object)) {
            configs.add(object);
        } else if (metalLbs && KINDS.contains(Text.name(kind))) {
            try {
                put(translate(kind, name, title, object.path("spec")), object.at("/metadata/labels"));
            } catch (IllegalArgumentException bad) {
                faults.add(title + " is left out: " + bad.getMessage() + ".");
            }
        } else if (KINDS.contains(Text.name(kind))) {
            notes.add(title + " is left out: its apiVersion is not " + GROUP + "/v1beta1.");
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

    private CustomResource<?, ?> translate(String kind, String name, String title, JsonNode spec) {
        return switch (Text.name(kind)) {
            case "ipaddresspool" -> named(name, new IPAddressPool(), pool(title, spec));
            case "l2advertisement" -> named(name, new L2Advertisement(), read(title, spec, AdvertisementSpec.class));
            case "bgpadvertisement" ->
                named(name, new BGPAdvertisement(), read(title, spec, BgpAdvertisementSpec.class));
            case "bfdprofile" -> named(name, new BFDProfile(), read(title, spec, BfdSpec.class));
            case "community" -> named(name, new Community(), read(title, spec, Community.Spec.class));
            default -> named(name, new BGPPeer(), peer(name, title, spec));
        };
    }

    private PeerSpec peer(String name, String title, JsonNode typed) {
        JsonNode tidied = MetalLbPeer.tidied(typed, note -> notes.add(title + ": " + note + "."));
        PeerSpec spec = read(title, tidied, PeerSpec.class);
        PeerReader.read(name, spec, null, "");
        return spec;
    }

    private PoolSpec pool(String title, JsonNode typed) {
        sawIpAddressPool = true;
        PoolSpec spec = read(title, typed, PoolSpec.class);
        int entries = typed.path("addresses").size();
        if (entries < 1 || entries > PoolSpec.MAX_ENTRIES) {
            throw new IllegalArgumentException("spec.addresses must have 1 to " + PoolSpec.MAX_ENTRIES + " entries");
        }
        List<String> addresses =
                spec.addresses().stream().map(PoolAddresses::normalise).toList();
        return PoolSpec.fromMetalLb(addresses, spec.autoAssign(), spec.avoidBuggyIPs(), spec.serviceAllocation());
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
    private void put(CustomResource<?, ?> resource, JsonNode labels) {
        String name = Resources.name(resource);
        if (name.isEmpty()) {
            throw new IllegalArgumentException("it has no metadata.name");
        }
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("a name has at most 253 of a-z, 0-9, dashes and dots");
        }
        Map<String, String> kept = resource.getMetadata().getLabels();
        labels.forEachEntry((key, value) -> kept.put(key, value.asText("")));
        if (translated.putIfAbsent(resource) instanceof CustomResource<?, ?> earlier
                && !earlier.getSpec().equals(resource.getSpec())) {
            throw new IllegalArgumentException("an earlier one has the same name, and Fairlead's have no namespace");
        }
    }

    private Draft finish() {
        dropOwnersLabels();
        List<HasMetadata> settings = settings();
        pools().stream()
                .filter(pool -> settings.stream().noneMatch(each -> Draft.selects(each, pool)))
                .forEach(this::silence);
        if (sawIpAddressPool) {
            configs.forEach(this::passOver);
        } else {
            addConfigs();
        }
        if (pools().isEmpty() && faults.isEmpty()) {
            faults.add("Found no IPAddressPool of " + GROUP + ", and no ConfigMap with address-pools."
                    + " \"kubectl get ipaddresspools.metallb.io --all-namespaces\" lists a cluster's."
                    + " If MetalLB 0.12 or older has its ConfigMap in an unusual place, give that as a file.");
        }
        notes.addAll(MetalLbDifferences.in(translated));
        return new Draft(pools(), settings(), notes.stream().distinct().toList(), faults);
    }

    private void dropOwnersLabels() {
        translated.all(L2Advertisement.class).forEach(each -> keepSelection(each, each.getSpec()));
        for (BGPAdvertisement each : translated.all(BGPAdvertisement.class)) {
            keepSelection(each, each.getSpec().selection());
        }
        String dropped = Stream.concat(pools().stream(), settings().stream())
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

    private void keepSelection(CustomResource<?, ?> advertisement, AdvertisementSpec selection) {
        if (!OwnersLabels.selectByName(advertisement, selection, pools())) {
            translated.remove(advertisement);
            notes.add(Resources.title(advertisement) + " is left out, because it selects no pool.");
        }
    }

    private List<IPAddressPool> pools() {
        return translated.all(IPAddressPool.class);
    }

    /** Each comes after those that it refers to. */
    private List<HasMetadata> settings() {
        return Stream.of(
                        Community.class, BFDProfile.class, BGPPeer.class, BGPAdvertisement.class, L2Advertisement.class)
                .<HasMetadata>flatMap(kind -> translated.all(kind).stream())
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
            MetalLbConfig content = new MetalLbConfig(config, notes, faults);
            listed.addAll(content.pools);
            content.resources.forEach(this::add);
        }
        Map<String, String> names =
                PoolNames.of(listed.stream().map(MetalLbConfig.Pool::name).toList());
        listed.forEach(each -> addListed(each, requireNonNull(names.get(each.name()))));
        // These versions sent both families to every peer.
        translated.all(BGPPeer.class).stream()
                .filter(peer -> !translated.familiesLeftOut(peer).isEmpty())
                .forEach(Resources::carryBothFamilies);
    }

    private void addListed(MetalLbConfig.Pool listed, String name) {
        try {
            put(named(name, new IPAddressPool(), listed.spec()), MissingNode.getInstance());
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
        Resources.setField(pool, "announce", false);
        notes.add(
                "%s gets announce: false, because no advertisement selects it. Its Services keep their addresses, but something else must route them to the nodes."
                        .formatted(Resources.title(pool)));
    }
}
