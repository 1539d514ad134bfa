package io.fairlead.balancer;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

/** Objects as the operator and Kubernetes write them for the balanced Service shop/web. */
final class TestShadows {
    static final String NAMESPACE = "fairlead";
    static final String ADDRESS = "192.0.2.5";
    static final String LIMITED = "fairlead.io/max-concurrency: '1'";

    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    private TestShadows() {}

    static Service shadow(String annotation) {
        return YAML.unmarshal("""
                metadata:
                  namespace: %s
                  name: web-shadow
                  uid: shadow-uid
                  labels: {fairlead.io/shadow: ''}
                  annotations: {fairlead.io/origin: shop/web, fairlead.io/origin-uid: web-uid, %s}
                spec: {ports: [{name: http, protocol: TCP, port: 80, targetPort: 20080}]}
                status: {loadBalancer: {ingress: [{ip: %s}]}}
                """.formatted(NAMESPACE, annotation, ADDRESS), Service.class);
    }

    /** A slice with one ready pod, whose address ends in {@code number}, on the node with that number. */
    static EndpointSlice slice(String namespace, String service, int number) {
        return YAML.unmarshal("""
                metadata:
                  namespace: %1$s
                  name: %2$s-%3$d
                  labels: {kubernetes.io/service-name: %2$s}
                addressType: IPv4
                ports: [{name: http, port: 8080}]
                endpoints:
                  - addresses: [198.51.100.%3$d]
                    nodeName: node%3$d
                    conditions: {ready: true}
                    targetRef: {kind: Pod, name: %2$s-%3$d}
                """.formatted(namespace, service, number), EndpointSlice.class);
    }
}
