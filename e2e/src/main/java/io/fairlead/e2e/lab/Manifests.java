package io.fairlead.e2e.lab;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.api.v1beta1.DhcpSettings;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.L2Advertisement;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.api.v1beta1.Selector;
import io.fairlead.model.addresses.Family;
import java.util.List;
import java.util.Map;

/** The resources that tests and benchmarks make most often. */
public final class Manifests {
    private Manifests() {}

    public static IPAddressPool pool(String name, String... addresses) {
        return pool(name, PoolSpec.of(List.of(addresses)));
    }

    public static IPAddressPool dhcpPool(String name) {
        return pool(name, PoolSpec.fromLan(DhcpSettings.DEFAULT, List.of()));
    }

    public static IPAddressPool uncheckedPool(String name, String... addresses) {
        return pool(
                name,
                new PoolSpec(List.of(addresses), null, null, null, null, null, false, null, null, List.of(), null));
    }

    public static IPAddressPool pool(String name, PoolSpec spec) {
        IPAddressPool pool = new IPAddressPool();
        pool.getMetadata().setName(name);
        pool.setSpec(spec);
        return pool;
    }

    /** A LoadBalancer Service in the default namespace, from TCP and UDP port 80 to the pods labelled app=web. */
    public static Service service(String name) {
        return new ServiceBuilder()
                .withNewMetadata()
                .withNamespace("default")
                .withName(name)
                .endMetadata()
                .withNewSpec()
                .withType("LoadBalancer")
                .addToSelector("app", "web")
                .addNewPort()
                .withName("tcp")
                .withPort(80)
                .withNewTargetPort(Pods.DEFAULT_PORT)
                .endPort()
                .addNewPort()
                .withName("udp")
                .withProtocol("UDP")
                .withPort(80)
                .withNewTargetPort(Pods.DEFAULT_PORT)
                .endPort()
                .endSpec()
                .build();
    }

    /** One without pods or NodePorts, of which a cluster can have thousands. */
    public static Service bareService(String name, Family family) {
        return new ServiceBuilder()
                .withNewMetadata()
                .withNamespace("default")
                .withName(name)
                .addToLabels("bare", "true")
                .endMetadata()
                .withNewSpec()
                .withType("LoadBalancer")
                .withAllocateLoadBalancerNodePorts(false)
                .withIpFamilies(family.name())
                .addNewPort()
                .withPort(80)
                .endPort()
                .endSpec()
                .build();
    }

    /** Lets only these nodes announce. */
    public static L2Advertisement advertisement(String... nodes) {
        Selector byName = new Selector(
                Map.of(),
                List.of(new Selector.Requirement("kubernetes.io/hostname", Selector.Operator.In, List.of(nodes))));
        L2Advertisement advertisement = new L2Advertisement();
        advertisement.getMetadata().setName("some-nodes");
        advertisement.setSpec(
                new AdvertisementSpec(List.of(), List.of(), List.of(byName), List.of(), List.of(), List.of(), null));
        return advertisement;
    }
}
