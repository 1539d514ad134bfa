package io.fairlead.api.checks;

import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.api.v1beta1.NodeAddressSettings;
import io.fairlead.api.v1beta1.Selector;
import io.fairlead.api.v1beta1.ServiceAllocation;
import io.fairlead.model.text.Text;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Names the label keys and namespaces that cannot exist, with a sentence for each field that has one. */
public final class SelectorMistakes {
    private static final Pattern KEY = Pattern.compile(Selector.LABEL_KEY);
    private static final Pattern NAMESPACE = Pattern.compile("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");

    private SelectorMistakes() {}

    public static Stream<String> in(AdvertisementSpec spec) {

        return Stream.of(
                        keys("ipAddressPoolSelectors", spec.ipAddressPoolSelectors()),
                        keys("nodeSelectors", spec.nodeSelectors()),
                        keys("serviceSelectors", spec.serviceSelectors()),
                        keys("preferredNodeSelectors", spec.preferences()))
                .flatMap(Function.identity());
    }

    public static Stream<String> in(NodeAddressSettings settings) {
        return keys("nodeSelectors", settings.nodeSelectors());
    }

    public static Stream<String> in(ServiceAllocation limits) {
        return Stream.of(
                        limits.namespaces().stream()
                                .filter(name ->
                                        !NAMESPACE.matcher(Text.name(name)).matches())
                                .limit(1)
                                .map(name -> "No namespace can be named %s. Give each name an entry of its own."
                                        .formatted(Text.quote(name))),
                        keys("namespaceSelectors", limits.namespaceSelectors()),
                        keys("serviceSelectors", limits.serviceSelectors()))
                .flatMap(Function.identity());
    }

    private static Stream<String> keys(String field, List<Selector> selectors) {
        return selectors.stream()
                .flatMap(selector -> Stream.concat(
                        selector.matchLabels().keySet().stream().sorted(),
                        selector.matchExpressions().stream().map(Selector.Requirement::key)))
                .filter(key ->
                        key.length() > Selector.LONGEST_KEY || !KEY.matcher(key).matches())
                .limit(1)
                .map(key -> "Its %s have the key %s, which no label can have. %s."
                        .formatted(field, Text.quote(key), Selector.KEY_CURE));
    }
}
