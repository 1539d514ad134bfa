package io.fairlead.cli.init;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fairlead.api.Names;
import io.fairlead.kube.readers.Json;
import io.fairlead.model.annotations.ServiceClasses;
import io.fairlead.model.annotations.Shadow;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UnservedClassesTest {
    private static final ServiceClasses SERVED =
            new ServiceClasses(List.of(Names.L2_CLASS, "example.com/box"), List.of("old"), Names.L2_CLASS);

    private static List<String> notes(String... classes) {
        return UnservedClasses.notes(
                IntStream.range(0, classes.length).mapToObj(i -> {
                    ObjectNode service = Json.MAPPER.createObjectNode();
                    service.putObject("metadata").put("namespace", "shop").put("name", "web" + i);
                    return classes[i] == null
                            ? service
                            : service.set("spec", service.objectNode().put("loadBalancerClass", classes[i]));
                }),
                SERVED);
    }

    @Test
    void namesEachClassWithItsServicesAndAValueThatKeepsWhatIsServed() {
        assertThat(String.join("\n", notes("metallb.io/metallb", "old", "metallb.io/metallb")))
                .contains("\"metallb.io/metallb\", of shop/web0, shop/web2.")
                .contains("--set 'operator.alsoServeClasses={old,metallb.io/metallb}'");
    }

    @Test
    void saysNothingOfWhatIsServedOrIsFairleadsOwn() {
        assertThat(notes(null, "old", "example.com/box", Names.TUNNEL_CLASS, Shadow.CLASS))
                .isEmpty();
    }
}
