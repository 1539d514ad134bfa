package io.fairlead.cli.init;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.NodeInterface;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.kube.client.Clusters;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import java.util.List;
import java.util.stream.Stream;

/** Asks the cluster what it knows of the nodes' LAN. */
final class LanSurvey {
    private LanSurvey() {}

    static PoolProposal read(KubernetesClient client) {
        List<Ip> nodes = client.nodes().list().getItems().stream()
                .flatMap(node -> Stream.ofNullable(node.getStatus()))
                .flatMap(status -> status.getAddresses().stream())
                .filter(address -> address.getType().equals("InternalIP"))
                .flatMap(address -> Ip.tryParse(address.getAddress()).stream())
                .toList();
        List<Subnet> interfaces = Clusters.listIfDefined(client.resources(Speaker.class)).stream()
                .flatMap(speaker -> Stream.ofNullable(speaker.getStatus()))
                .flatMap(status -> NodeInterface.links(status.interfaces()).stream())
                .flatMap(link -> link.subnets().stream())
                .toList();
        List<Ip> services = client.services().inAnyNamespace().list().getItems().stream()
                .flatMap(service -> Services.ingress(service).stream())
                .flatMap(ingress -> Ip.tryParse(ingress.getIp()).stream())
                .toList();
        List<String> pools = Clusters.listIfDefined(client.resources(IPAddressPool.class)).stream()
                .map(pool -> pool.getMetadata().getName())
                .toList();
        return new PoolProposal(nodes, interfaces, services, pools);
    }
}
