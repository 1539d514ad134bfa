package io.fairlead.model.annotations;

import io.fairlead.api.Names;
import io.fairlead.model.text.Spelling;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the annotations and labels that were plainly meant for Fairlead, and that it does not read. */
public final class AnnotationMistakes {
    private static final int MOST_NAMED = 3;
    private static final int NEAR = 2;
    private static final List<String> METALLB_PREFIXES = List.of("metallb.io/", "metallb.universe.tf/");
    /** Fairlead's names, by MetalLB's. */
    private static final Map<String, String> METALLB_NAMES = Map.of(
            "loadBalancerIPs", Names.ADDRESSES, "address-pool", Names.POOL, "allow-shared-ip", Names.SHARING_KEY);

    private static final List<String> READ = Stream.of(
                    Stream.of(
                            Names.ADDRESSES,
                            Names.POOL,
                            Names.SHARING_KEY,
                            Names.NODE,
                            Names.ADDRESS_OVERLAP,
                            Names.HOSTNAME),
                    BalanceOptions.ANNOTATIONS.stream(),
                    METALLB_PREFIXES.stream()
                            .flatMap(prefix -> METALLB_NAMES.keySet().stream().map(prefix::concat)))
            .flatMap(names -> names)
            .toList();
    private static final Set<String> OWN_NOTES = Set.of(Names.NODE_PORTS_RELEASED, Names.NODE_PORTS_MOVED);
    private static final Set<String> OTHER_BALANCERS_REQUESTS = Set.of(
            "kube-vip.io/loadbalancerIPs", "lbipam.cilium.io/ips", "io.cilium/lb-ipam-ips", "purelb.io/addresses");

    private AnnotationMistakes() {}

    /** A sentence or two for each, with the cure. */
    public static List<String> in(
            Map<String, String> annotations, Map<String, String> labels, boolean asksForAnAddress) {
        Stream<String> misspelled = annotations.keySet().stream()
                .filter(key -> !READ.contains(key) && !OWN_NOTES.contains(key))
                .sorted()
                .flatMap(key -> meant(key, asksForAnAddress).stream()
                        .map(meant -> "The annotation %s is ignored. Did you mean %s?".formatted(key, meant)));
        Stream<String> misplaced = READ.stream()
                .filter(key -> labels.containsKey(key) && !annotations.containsKey(key))
                .map("The label %s is ignored. Make it an annotation."::formatted);
        return Stream.concat(misspelled, misplaced).limit(MOST_NAMED).toList();
    }

    private static Optional<String> meant(String key, boolean asksForAnAddress) {
        if (OTHER_BALANCERS_REQUESTS.contains(key)) {
            return asksForAnAddress ? Optional.empty() : Optional.of(Names.ADDRESSES);
        }
        boolean ours = key.startsWith(Names.GROUP + "/");
        String translated = ours ? METALLB_NAMES.get(key.substring(key.indexOf('/') + 1)) : null;
        return Optional.ofNullable(translated)
                .or(() -> READ.stream()
                        .filter(known -> ours
                                || (Math.abs(known.length() - key.length()) <= NEAR
                                        && Spelling.distance(key, known) <= NEAR))
                        .min(Comparator.comparingInt(known -> Spelling.distance(key, known))));
    }
}
