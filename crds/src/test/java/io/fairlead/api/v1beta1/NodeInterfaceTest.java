package io.fairlead.api.v1beta1;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeInterfaceTest {
    private static final List<Link> LINKS = NodeInterface.links(List.of(
            new NodeInterface("cni0", "02:00:00:00:00:01", List.of("10.244.0.1/24"), false, List.of()),
            new NodeInterface("eth0", "02:00:00:00:00:02", List.of("192.0.2.5/24"), true, List.of()),
            new NodeInterface("eth1", "02:00:00:00:00:03", List.of("198.51.100.5/24", "fd00::5/64"), false, List.of()),
            new NodeInterface("a-twin", "02:00:00:00:00:04", List.of("192.0.2.6/24"), false, List.of()),
            new NodeInterface("broken", "nonsense", List.of("203.0.113.1/24"), false, List.of())));

    @ParameterizedTest
    @CsvSource({
        "192.0.2.99, , eth0",
        "198.51.100.99, , eth1",
        "fd00::99, , eth1",
        "203.0.113.9, , eth0",
        "192.0.2.99, eth1, eth1",
        "192.0.2.99, eth9, "
    })
    void choosesOneLink(String address, String allowed, String expected) {
        List<String> names = allowed == null ? List.of() : List.of(allowed);
        assertThat(Link.choose(LINKS, Ip.parse(address), names).map(Link::name))
                .isEqualTo(Optional.ofNullable(expected));
    }
}
