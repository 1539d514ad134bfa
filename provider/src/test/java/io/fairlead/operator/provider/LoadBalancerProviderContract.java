package io.fairlead.operator.provider;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.LoadBalancerStatus;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the Service controller relies on in every provider. Extend it, and implement the two abstract methods. */
public abstract class LoadBalancerProviderContract {
    protected static final List<Node> NODES = List.of(node("node1", "127.0.0.1"), node("node2", "127.0.0.2"));

    protected LoadBalancerProvider provider;

    /** A provider that has been started, and has room for two Services. */
    protected abstract LoadBalancerProvider startedProvider() throws Exception;

    /** A Service that the provider can serve, with a UID. Two names give Services that can exist side by side. */
    protected abstract Service service(String name) throws Exception;

    /** For providers that read the cluster: makes it so that the Service is gone. */
    protected void delete(Service service) {}

    private static Node node(String name, String address) {
        return new NodeBuilder()
                .withNewMetadata()
                .withName(name)
                .endMetadata()
                .withNewStatus()
                .addNewAddress(address, "InternalIP")
                .endStatus()
                .build();
    }

    @BeforeEach
    void startProvider() throws Exception {
        provider = startedProvider();
    }

    @AfterEach
    void closeProvider() {
        provider.close();
    }

    private List<LoadBalancerIngress> ensure(Service service) {
        LoadBalancerStatus status = provider.ensure(service, NODES).status();
        assertThat(status).as("the status from ensure").isNotNull();
        assertThat(status.getIngress())
                .isNotEmpty()
                .allMatch(each -> each.getIp() != null || each.getHostname() != null);
        return status.getIngress();
    }

    @Test
    void itsClassHasADomainPrefix() {
        assertThat(provider.loadBalancerClass()).matches("[a-z0-9.-]+\\.[a-z0-9-]+/[A-Za-z0-9._-]+");
    }

    @Test
    void absenceIsNoError() throws Exception {
        Service service = service("absent");
        assertThat(provider.get(service)).isEmpty();
        provider.ensureDeleted(service);
        assertThat(provider.get(service)).isEmpty();
    }

    @Test
    void ensuringAgainGivesTheSameStatusAsGetDoes() throws Exception {
        Service service = service("steady");
        List<LoadBalancerIngress> first = ensure(service);
        assertThat(ensure(service)).isEqualTo(first);
        assertThat(provider.get(service).orElseThrow().getIngress()).isEqualTo(first);
    }

    @Test
    void aChangeOfNodesKeepsTheAddress() throws Exception {
        Service service = service("steady");
        List<LoadBalancerIngress> before = ensure(service);
        provider.update(service, NODES.subList(0, 1));
        assertThat(provider.get(service).orElseThrow().getIngress()).isEqualTo(before);
    }

    @Test
    void namesAreSteadyAndDistinct() throws Exception {
        Service one = service("one");
        Service relabelled = one.edit()
                .editMetadata()
                .addToLabels("new", "label")
                .endMetadata()
                .build();
        assertThat(provider.name(one))
                .isNotBlank()
                .isEqualTo(provider.name(relabelled))
                .isNotEqualTo(provider.name(service("two")));
    }

    @Test
    void deletingNeedsNeitherTypeNorClassNorStatusAndSparesOtherServices() throws Exception {
        Service doomed = service("doomed");
        Service spared = service("spared");
        ensure(doomed);
        List<LoadBalancerIngress> kept = ensure(spared);
        Service wiped = doomed.edit()
                .editSpec()
                .withType("ClusterIP")
                .withLoadBalancerClass(null)
                .endSpec()
                .withStatus(null)
                .build();
        delete(doomed);
        provider.ensureDeleted(wiped);
        provider.ensureDeleted(wiped);
        assertThat(provider.get(wiped)).isEmpty();
        assertThat(provider.get(spared).orElseThrow().getIngress()).isEqualTo(kept);
    }

    @Test
    void theServiceIsNeverModified() throws Exception {
        Service service = service("untouched");
        Service copy = new KubernetesSerialization().clone(service);
        ensure(service);
        provider.update(service, NODES);
        provider.needsNodePorts(service);
        provider.ensureDeleted(service);
        assertThat(service).isEqualTo(copy);
    }
}
