package io.fairlead.operator.endpoints;

import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSliceBuilder;
import io.fairlead.kube.readers.SliceEntry;

/** Builds EndpointSlices. */
public final class TestSlices {
    private TestSlices() {}

    /** Returns the IPv4 slice of the Service with this namespace/name, with a ready pod on each of the nodes. */
    public static EndpointSlice of(String service, String... nodes) {
        String[] names = service.split("/", 2);
        EndpointSliceBuilder slice = new EndpointSliceBuilder()
                .withNewMetadata()
                .withNamespace(names[0])
                .withName(names[1])
                .addToLabels(SliceEntry.SERVICE_LABEL, names[1])
                .endMetadata()
                .withAddressType("IPv4")
                .addNewPort()
                .withPort(80)
                .endPort();
        for (int i = 0; i < nodes.length; i++) {
            slice.addNewEndpoint()
                    .withAddresses("10.1.0." + (i + 1))
                    .withNodeName(nodes[i])
                    .endEndpoint();
        }
        return slice.build();
    }
}
