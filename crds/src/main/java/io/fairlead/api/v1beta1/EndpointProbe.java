package io.fairlead.api.v1beta1;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.fairlead.api.Names;
import org.jspecify.annotations.Nullable;

@Group(Names.GROUP)
@Version(Names.VERSION)
@ShortNames({"flprobe", "flprobes"})
@Categories("fairlead")
@JsonClassDescription(
        "Asks the speakers to try a Service's endpoints from every node. fairlead explain makes one and deletes it; the operator deletes any that is a minute old.")
@AdditionalPrinterColumn(name = "Service", jsonPath = ".spec.service")
public final class EndpointProbe extends CustomResource<ProbeSpec, ProbeStatus> implements Namespaced {
    private static final long serialVersionUID = 1;

    @Override
    @Required
    @JsonPropertyDescription("The question.")
    public ProbeSpec getSpec() {
        return super.getSpec();
    }

    @Override
    @JsonPropertyDescription("What to try, written by the operator, and what came of it, written by the speakers.")
    public @Nullable ProbeStatus getStatus() {
        return super.getStatus();
    }
}
