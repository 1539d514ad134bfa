package io.fairlead.api.checks;

import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.api.v1beta1.Selector;
import io.fairlead.model.text.Spelling;
import io.fairlead.model.text.Text;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Finds the parts of an advertisement that select nothing, and what was probably meant.
 *
 * @param pools their labels, by name
 * @param nodes the labels of those that run a speaker
 */
public record AdvertisementMistakes(Map<String, Map<String, String>> pools, Collection<Map<String, String>> nodes) {
    public static final String REASON = "SelectsNothing";
    private static final int MOST_NAMED = 3;

    /** A few sentences, or empty if all is well. A cluster with no pool or no speaker has a fault of its own. */
    public Optional<String> in(AdvertisementSpec spec) {
        Stream<String> misnamed = spec.ipAddressPools().stream()
                .map(Text::name)
                .filter(name -> !pools.isEmpty() && !pools.containsKey(name))
                .map(name -> "There is no pool %s.%s"
                        .formatted(Text.quote(name), Spelling.didYouMean(name, pools.keySet())));

        List<String> mistakes = Stream.of(
                        SelectorMistakes.in(spec),
                        misnamed,
                        unmatched("ipAddressPoolSelectors", spec.ipAddressPoolSelectors(), "pool", pools.values()),
                        unmatched("nodeSelectors", spec.nodeSelectors(), "node that runs a speaker", nodes),
                        unmatched("preferredNodeSelectors", spec.preferences(), "node that runs a speaker", nodes))
                .flatMap(Function.identity())
                .limit(MOST_NAMED)
                .toList();
        return mistakes.isEmpty() ? Optional.empty() : Optional.of(String.join(" ", mistakes));
    }

    private static Stream<String> unmatched(
            String field, List<Selector> selectors, String kind, Collection<Map<String, String>> labelled) {
        if (selectors.isEmpty()
                || labelled.isEmpty()
                || labelled.stream().anyMatch(labels -> Selector.anyMatches(selectors, labels))) {
            return Stream.empty();
        }
        String hint = selectors.stream()
                .flatMap(AdvertisementMistakes::wanted)
                .flatMap(label -> meant(label.getKey(), label.getValue(), labelled).stream())
                .findFirst()
                .map(" Did you mean %s?"::formatted)
                .orElse("");
        return Stream.of("Its %s match no %s.%s".formatted(field, kind, hint));
    }

    private static Stream<Map.Entry<String, String>> wanted(Selector selector) {
        return Stream.concat(
                selector.matchLabels().entrySet().stream().sorted(Map.Entry.comparingByKey()),
                selector.matchExpressions().stream()
                        .filter(each -> each.operator() == Selector.Operator.In)
                        .flatMap(each -> each.values().stream().map(value -> Map.entry(each.key(), value))));
    }

    /** A label that exists, and has nearly this key and value, or has this value under the key with a prefix. */
    private static Optional<String> meant(String key, String value, Collection<Map<String, String>> labelled) {
        String typed = key + "=" + value;
        List<String> known = labelled.stream()
                .flatMap(labels -> labels.entrySet().stream())
                .map(label -> label.getKey() + "=" + label.getValue())
                .distinct()
                .sorted()
                .toList();
        return known.contains(typed)
                ? Optional.empty()
                : Spelling.nearest(typed, known)
                        .or(() -> known.stream()
                                .filter(label -> label.endsWith("/" + typed))
                                .findFirst());
    }
}
