package io.fairlead.operator.dhcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fairlead.api.v1beta1.DHCPLease;
import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DhcpSurveyReconcilerTest {
    private final List<String> tried = new ArrayList<>();
    private final List<DHCPLease> handedOn = new ArrayList<>();
    private Instant now = Instant.EPOCH;
    private final DhcpSurveyReconciler surveys = new DhcpSurveyReconciler(() -> now, name -> {
        tried.add(name);
        if (name.startsWith("protected")) {
            throw new IllegalStateException("refused");
        }
    });

    private DHCPLease see(String name, DhcpLeaseSpec.Owner owner) {
        DHCPLease resource = new DHCPLease();
        resource.getMetadata().setName(name);
        resource.setSpec(new KubernetesSerialization()
                .convertValue(owner == null ? Map.of() : Map.of("owner", owner), DhcpLeaseSpec.class));
        surveys.changed(resource, handedOn::add);
        return resource;
    }

    @Test
    void onlyASurveyThatHasOutstayedItsMinuteIsDeleted() {
        DHCPLease lease = see("default.web", new DhcpLeaseSpec.Owner("default/web", "home", null, null));
        see("left", null);
        surveys.deleted(see("finished", null));
        now = now.plusSeconds(59);
        see("left", null);
        see("young", null);
        surveys.deleteLeftovers();
        assertThat(tried).isEmpty();

        now = now.plusSeconds(2);
        surveys.deleteLeftovers();
        assertThat(tried).containsExactly("left");
        assertThat(handedOn).containsExactly(lease);
    }

    @Test
    void oneThatCannotBeDeletedHoldsUpNoOther() {
        see("protected1", null);
        see("protected2", null);
        now = now.plusSeconds(61);
        assertThatThrownBy(surveys::deleteLeftovers).hasMessage("refused");
        assertThatThrownBy(surveys::deleteLeftovers).hasMessage("refused");
        assertThat(tried).containsExactlyInAnyOrder("protected1", "protected2");
    }
}
