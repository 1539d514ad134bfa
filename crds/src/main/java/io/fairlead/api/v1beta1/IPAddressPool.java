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
@ShortNames({"flpool", "flpools"})
@Categories("fairlead")
@JsonClassDescription("Addresses that Fairlead may give to Services of type LoadBalancer.")
@AdditionalPrinterColumn(name = "Addresses", jsonPath = ".status.summary.addresses")
@AdditionalPrinterColumn(name = "Used", jsonPath = ".status.used")
@AdditionalPrinterColumn(name = "Free-IPv4", jsonPath = ".status.summary.freeIPv4")
@AdditionalPrinterColumn(name = "Free-IPv6", jsonPath = ".status.summary.freeIPv6")
@AdditionalPrinterColumn(name = "Ready", jsonPath = ".status.conditions[?(@.type==\"Ready\")].status")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.conditions[?(@.type==\"Ready\")].reason")
@AdditionalPrinterColumn(name = "Auto-Assign", jsonPath = ".spec.autoAssign", priority = 1)
public final class IPAddressPool extends CustomResource<PoolSpec, PoolStatus> {
    private static final long serialVersionUID = 1;

    @Override
    @Required
    @JsonPropertyDescription("The addresses, and which Services may have them.")
    public PoolSpec getSpec() {
        return super.getSpec();
    }

    @Override
    @JsonPropertyDescription("How much of the pool is in use, and whether it is valid.")
    public @Nullable PoolStatus getStatus() {
        return super.getStatus();
    }
}
