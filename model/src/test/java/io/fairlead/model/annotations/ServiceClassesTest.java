package io.fairlead.model.annotations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fairlead.api.Names;
import io.fairlead.model.text.UserError;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServiceClassesTest {
    private static final List<String> PROVIDERS = List.of("example.com/box", Names.L2_CLASS);

    @ParameterizedTest
    @CsvSource(textBlock = """
            fairlead.io/l2,      ,                    fairlead.io/l2
            ' example.com/box ', ,                    example.com/box
            metallb,             ,                    fairlead.io/l2
            ,                    ,
            example.com/box,     metallb.io/MetalLB,  fairlead.io/l2
            ,                    metallb,             fairlead.io/l2
            fairlead.io/l2,      metallb.io/metallb,
            fairlead.io/l2,      example.com/box,     example.com/box
            fairlead.io/l2,      fairlead.io/tunnel,
            """)
    void theOperatorAndTheCommandsFindTheSameProvider(String defaultClass, String wanted, String provider) {
        List<String> typed = List.of(" metallb.io/MetalLB", "metallb", "", Names.L2_CLASS, "metallb");
        ServiceClasses classes = ServiceClasses.typed(PROVIDERS, typed, defaultClass);
        assertThat(classes.providerOf(wanted)).isEqualTo(Optional.ofNullable(provider));
        assertThat(ServiceClasses.in(classes.asAnnotations())).isEqualTo(classes);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            {metallb},          ,                    is not a loadBalancerClass
            MetalLB.io/metallb, ,                    is not a loadBalancerClass
            fairlead.io/tunnel, ,                    a class of Fairlead's
            example.com/box,    ,                    of a provider's
            metallb,            fairlead.io/haproxy, 'Choose from example.com/box, fairlead.io/l2'
            """)
    void aClassThatCannotWorkIsRefused(String alsoServed, String defaultClass, String cause) {
        assertThatThrownBy(() -> ServiceClasses.typed(PROVIDERS, List.of(alsoServed), defaultClass))
                .isInstanceOf(UserError.class)
                .hasMessageContaining(cause);
    }

    @Test
    void theLeaseOfAnEarlierReleaseMeansTheDefaults() {
        assertThat(ServiceClasses.in(Map.of())).isEqualTo(ServiceClasses.DEFAULT);
    }
}
