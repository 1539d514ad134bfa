package io.fairlead.api.v1beta1;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fairlead.api.checks.SelectorMistakes;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectorMistakesTest {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    @ParameterizedTest
    @CsvSource({
        "role, 0",
        "node-role.kubernetes.io/control-plane, 0",
        "A_b.c, 0",
        "role=edge, 1",
        "'role ', 1",
        "'', 1",
        "/role, 1",
        "a/b/c, 1",
        "Example.com/role, 1",
        "role-, 1"
    })
    void aKeyThatCannotExistIsNamedWhereverItStands(String key, int mistakes) {
        for (String selector : List.of(
                "{matchLabels: {'%s': ''}}".formatted(key),
                "{matchExpressions: [{key: '%s', operator: DoesNotExist}]}".formatted(key))) {
            for (String field : List.of(
                    "ipAddressPoolSelectors: [%s]",
                    "nodeSelectors: [{}, %s]",
                    "serviceSelectors: [%s]",
                    "preferredNodeSelectors: [{weight: 1, preference: %s}]")) {
                assertThat(SelectorMistakes.in(read(field.formatted(selector), AdvertisementSpec.class)))
                        .hasSize(mistakes)
                        .allMatch(mistake -> mistake.contains('"' + key + '"'));
            }
            for (String field : List.of("namespaceSelectors: [%s]", "serviceSelectors: [%s]")) {
                assertThat(SelectorMistakes.in(read(field.formatted(selector), ServiceAllocation.class)))
                        .hasSize(mistakes);
            }
        }
    }

    private static <T> T read(String fields, Class<T> type) {
        return YAML.unmarshal("---\n{" + fields + "}", type);
    }
}
