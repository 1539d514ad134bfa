package io.fairlead.e2e;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.Names;
import io.fairlead.e2e.lab.Balancers;
import io.fairlead.e2e.lab.Helm;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Installation;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.RoleRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The operator's one change to an object of the chart's: starting and stopping the balancer's pods. */
class ParkingTest extends LabTest {
    private static final String EVERY_NODE_BUT_ONE = "--set-json=balancer.affinity="
            + "{'nodeAffinity':{'requiredDuringSchedulingIgnoredDuringExecution':{'nodeSelectorTerms':[{'matchExpressions':[{'key':'slow','operator':'DoesNotExist'}]}]}}}"
                    .replace('\'', '"');

    private final Balancers balancers = new Balancers(lab);

    @AfterEach
    void restoreChart() {
        lab.fairlead.installChart("--reset-values");
    }

    @Test
    void itLeavesTheUsersAffinityAloneAndShowsAsNoDrift() throws IOException {
        lab.fairlead.installChart(EVERY_NODE_BUT_ONE);
        Path rendered = Files.writeString(
                Lab.WORK.resolve("rendered.yaml"),
                Host.CONTROL.run(Helm.template(
                        Installation.CHART,
                        "--namespace",
                        Names.DEFAULT_NAMESPACE,
                        "--no-hooks",
                        "--include-crds",
                        "--set=runtime=" + RoleRuntime.CHOSEN.value(),
                        EVERY_NODE_BUT_ONE)));
        eventually().until(() -> !balancers.wanted());
        assertNoDrift(rendered);

        create(Manifests.pool("default", "198.18.5.1-198.18.5.9"));
        create(annotated("web", "fairlead.io/balance", "round-robin"));
        eventually().until(balancers::wanted);
        assertNoDrift(rendered);

        deleteService("web");
        eventually().until(() -> !balancers.wanted());
        assertNoDrift(rendered);
    }

    /** Flux compares by a server-side dry run, and Argo CD by that or by a three-way merge. kubectl fails on a difference. */
    private static void assertNoDrift(Path rendered) {
        lab.kubectl("diff", "--filename=" + rendered, "--server-side", "--field-manager=gitops", "--force-conflicts");
        lab.kubectl("diff", "--filename=" + rendered);
    }

    @Test
    void theAffinityThatTheFirstReleaseParkedWithIsRemoved() {
        lab.fairlead.operator().stop();
        lab.kubectl(
                "patch",
                "daemonset/fairlead-balancer",
                "--namespace",
                Names.DEFAULT_NAMESPACE,
                "--type=merge",
                "--patch",
                """
                {"spec": {"template": {"spec": {"nodeName": null, "affinity": {"nodeAffinity": {
                  "requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [
                    {"matchExpressions": [{"key": "fairlead.io/balancer-not-needed", "operator": "Exists"}]}]}}}}}}}""");
        lab.fairlead.startOperator();
        eventually().until(() -> !balancers.wanted());
        assertThat(lab.kubectl(
                        "get", "daemonset/fairlead-balancer", "--namespace", Names.DEFAULT_NAMESPACE, "--output=yaml"))
                .doesNotContain("fairlead.io/balancer-not-needed");
    }
}
