package io.fairlead.api.v1beta1;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.fairlead.api.Names;
import org.jspecify.annotations.Nullable;

@Group(Names.GROUP)
@Version(Names.VERSION)
@ShortNames({"flpeer", "flpeers"})
@Categories("fairlead")
@JsonClassDescription("A router that the nodes keep BGP sessions with.")
@AdditionalPrinterColumn(name = "Address", jsonPath = ".spec.peerAddress")
@AdditionalPrinterColumn(name = "AS", jsonPath = ".spec.peerASN", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Sessions", jsonPath = ".status.established")
@AdditionalPrinterColumn(name = "Ready", jsonPath = ".status.conditions[?(@.type==\"Ready\")].status")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.conditions[?(@.type==\"Ready\")].reason")
public final class BGPPeer extends CustomResource<PeerSpec, PeerStatus> {
    private static final long serialVersionUID = 1;

    @Override
    @Required
    @JsonPropertyDescription(
            "The router, and how to speak to it. A change that needs new sessions reaches one node at a time.")
    public PeerSpec getSpec() {
        return super.getSpec();
    }

    @Override
    @JsonPropertyDescription("Each node's session, and why it is down.")
    public @Nullable PeerStatus getStatus() {
        return super.getStatus();
    }
}
