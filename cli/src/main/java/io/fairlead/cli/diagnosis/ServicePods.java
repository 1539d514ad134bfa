package io.fairlead.cli.diagnosis;

import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What stands behind a Service.
 *
 * @param pods those that its selector matches; null if they were not read
 * @param neighbours some pods of the namespace, to suggest from when the selector matches none
 */
public record ServicePods(
        List<Endpoint> endpoints, @Nullable List<Pod> pods, List<Pod> neighbours) {

    public record Endpoint(String portName, String pod, String node, Ip address, int port, State state) {}

    public enum State {
        Ready,
        /** Still serving, and used only while no other is ready. */
        Terminating,
        NotReady
    }

    /**
     * A pod, as far as a Service cares.
     *
     * @param status why it is not ready, in a word or two
     */
    public record Pod(
            String name, Map<String, String> labels, boolean ready, String status, List<ContainerPort> ports) {}

    public record ContainerPort(String name, int number, String protocol) {
        @Override
        public String toString() {
            return name.isEmpty() ? String.valueOf(number) : number + " (" + name + ")";
        }
    }

    /** One for each pod: in a dual-stack Service, that of the first family. */
    List<Endpoint> ofPort(ServiceView service, ServiceView.Port port) {
        Optional<Family> family =
                service.clusterIps().stream().findFirst().flatMap(Ip::tryParse).map(Ip::family);
        return endpoints.stream()
                .filter(each -> each.portName.equals(port.name()))
                .filter(each -> family.map(each.address.family()::equals).orElse(true))
                .distinct()
                .sorted(Comparator.comparing(Endpoint::pod))
                .toList();
    }
}
