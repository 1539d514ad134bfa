package io.fairlead.model.annotations;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AnnotationMistakesTest {
    @ParameterizedTest
    @CsvSource({
        "fairlead.io/address, fairlead.io/addresses",
        "fairlead.io/Pool, fairlead.io/pool",
        "fairlaed.io/balance, fairlead.io/balance",
        "fairlead.io/loadBalancerIPs, fairlead.io/addresses",
        "metallb.universe.tf/loadBalancerIP, metallb.universe.tf/loadBalancerIPs",
        "kube-vip.io/loadbalancerIPs, fairlead.io/addresses"
    })
    void aMistakeIsNamedWithWhatWasMeant(String typed, String meant) {
        assertThat(AnnotationMistakes.in(Map.of(typed, "x"), Map.of(), false))
                .containsExactly("The annotation %s is ignored. Did you mean %s?".formatted(typed, meant));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "fairlead.io/pool",
                "fairlead.io/node-ports-moved",
                "metallb.io/ip-allocated-from-pool",
                "example.com/pool",
                "kube-vip.io/loadbalancerIPs"
            })
    void otherAnnotationsPassWithoutAWord(String key) {
        assertThat(AnnotationMistakes.in(Map.of(key, "x"), Map.of(), true)).isEmpty();
    }

    @Test
    void aLabelInPlaceOfAnAnnotationIsNamed() {
        assertThat(AnnotationMistakes.in(Map.of(), Map.of("fairlead.io/pool", "lan"), false))
                .singleElement()
                .asString()
                .contains("label fairlead.io/pool");
    }
}
