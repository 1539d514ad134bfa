package io.fairlead.api.v1beta1;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.fairlead.api.Names;
import org.jspecify.annotations.Nullable;

@Group(Names.GROUP)
@Version(Names.VERSION)
@Plural("dhcpleases")
@ShortNames({"fllease", "flleases"})
@Categories("fairlead")
@JsonClassDescription(
        "A lease from the LAN's DHCP server, named NAMESPACE.SERVICE after the first Service that wanted it. Fairlead writes it.")
@AdditionalPrinterColumn(name = "Address", jsonPath = ".status.grant.address")
@AdditionalPrinterColumn(name = "State", jsonPath = ".status.state")
@AdditionalPrinterColumn(name = "MAC", jsonPath = ".spec.mac")
@AdditionalPrinterColumn(name = "Hostname", jsonPath = ".spec.hostname")
@AdditionalPrinterColumn(name = "Server", jsonPath = ".status.grant.server")
@AdditionalPrinterColumn(name = "Expires", jsonPath = ".status.grant.expiresAt")
public final class DHCPLease extends CustomResource<DhcpLeaseSpec, DhcpLeaseStatus> {
    private static final long serialVersionUID = 1;

    @Override
    @Required
    @JsonPropertyDescription("What to ask for, written by the operator.")
    public DhcpLeaseSpec getSpec() {
        return super.getSpec();
    }

    @Override
    @JsonPropertyDescription("What the server has said, written by the speaker that keeps the lease.")
    public @Nullable DhcpLeaseStatus getStatus() {
        return super.getStatus();
    }
}
