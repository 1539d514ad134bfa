package io.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fairlead.e2e.lab.Daemon;
import java.util.List;
import org.junit.jupiter.api.Test;

class MissingPermissionTest extends LabTest {
    private static final String ROLE = "fairlead-operator";

    @Test
    void anOperatorThatMayNotListPeersSaysSoAndServesNothing() {
        List<PolicyRule> rules = api.rbac().clusterRoles().withName(ROLE).get().getRules();
        setRules(rules.stream()
                .filter(rule -> !rule.getResources().contains("bgppeers"))
                .toList());
        try {
            lab.fairlead.operator().stop();
            Daemon operator = lab.fairlead.launchOperator().awaitLog("A permission is missing");
            assertThat(operator.log()).contains("bgppeers").doesNotContain("Serving Services");
        } finally {
            setRules(rules);
        }
        lab.fairlead.startOperator();
    }

    /** Under Helm's name, or its next upgrade would meet a conflict. */
    private static void setRules(List<PolicyRule> rules) {
        var role = api.rbac().clusterRoles().withName(ROLE).get();
        role.setRules(rules);
        role.getMetadata().setManagedFields(null);
        api.resource(role).fieldManager("helm").forceConflicts().serverSideApply();
    }
}
