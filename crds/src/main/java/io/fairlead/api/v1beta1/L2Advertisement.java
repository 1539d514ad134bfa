package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.fairlead.api.Names;
import org.jspecify.annotations.Nullable;

@Group(Names.GROUP)
@Version(Names.VERSION)
@ShortNames("fll2")
@Categories("fairlead")
@JsonClassDescription("Narrows which nodes and interfaces announce a pool. A pool that no L2Advertisement selects is"
        + " announced from every eligible node.")
@AdditionalPrinterColumn(name = "Pools", jsonPath = ".spec.ipAddressPools")
@AdditionalPrinterColumn(name = "Interfaces", jsonPath = ".spec.interfaces")
@AdditionalPrinterColumn(name = "Nodes", jsonPath = ".spec.nodeSelectors")
public final class L2Advertisement extends CustomResource<AdvertisementSpec, Unused> {
    private static final long serialVersionUID = 1;

    @Override
    @JsonPropertyDescription("Which pools it applies to, and where they may be announced. Empty lists mean all.")
    public AdvertisementSpec getSpec() {
        return requireNonNullElse(super.getSpec(), AdvertisementSpec.EVERYTHING);
    }

    @Override
    @JsonPropertyDescription("Not used. Each Service tells where it is announced.")
    public @Nullable Unused getStatus() {
        return null;
    }
}
