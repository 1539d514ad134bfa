package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.fairlead.api.Names;
import io.fairlead.model.time.Timers;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

@Group(Names.GROUP)
@Version(Names.VERSION)
@Plural("speakers")
@ShortNames({"flspeaker", "flspeakers"})
@Categories("fairlead")
@JsonClassDescription("What the speaker on one node has and sees. It is named after the node.")
@AdditionalPrinterColumn(name = "Interfaces", jsonPath = ".status.summary.interfaces")
@AdditionalPrinterColumn(name = "Peers", jsonPath = ".status.summary.peers")
public final class Speaker extends CustomResource<SpeakerSpec, SpeakerStatus> {
    private static final long serialVersionUID = 1;

    public static final Duration LEASE_DURATION = Duration.ofMillis(Timers.IN_USE.speakerLeaseMs());

    public static final String LEASE_PREFIX = "fairlead-speaker-";

    @Override
    @JsonPropertyDescription("Written by the speaker whenever it changes.")
    public SpeakerStatus getStatus() {
        return requireNonNullElse(super.getStatus(), SpeakerStatus.EMPTY);
    }

    @Override
    @JsonPropertyDescription("The node's part in BGP, written by the operator. Unset or empty if it has none.")
    public @Nullable SpeakerSpec getSpec() {
        return super.getSpec();
    }

    public SpeakerSpec orders() {
        return requireNonNullElse(getSpec(), SpeakerSpec.NO_BGP);
    }
}
