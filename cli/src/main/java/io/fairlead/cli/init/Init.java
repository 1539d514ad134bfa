package io.fairlead.cli.init;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fairlead.cli.ClusterOptions;
import io.fairlead.kube.client.Clusters;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Prints a draft, YAML on one stream and remarks on the other, and applies it if asked. */
record Init(ClusterOptions cluster, PrintWriter out, PrintWriter err, boolean apply, boolean overwrite) {
    /** Returns whether nothing was left out or refused. */
    boolean run(@Nullable List<String> metalLbFiles) {
        if (metalLbFiles == null) {
            return withCluster(this::propose);
        }
        if (metalLbFiles.isEmpty()) {
            return withCluster(client -> adopt(client, MetalLbTranslation.of(MetalLbSources.read(client))));
        }
        Draft draft = MetalLbFiles.translate(metalLbFiles);
        return apply ? withCluster(client -> adopt(client, draft)) : print(draft);
    }

    private boolean adopt(KubernetesClient client, Draft translation) {
        return printAndApply(client, KnownRouters.read(client, translation).leaveOutOf(translation));
    }

    /** With a make, prints only the router's side. */
    boolean proposeBgp(BgpWishes wishes, RouterConfig.@Nullable Make only) {
        return withCluster(client -> {
            BgpProposal proposal = new BgpProposal(wishes, LanSurvey.read(client), Resources.read(client));
            if (only != null) {
                out.print(proposal.routerConfig(only));
                out.flush();
                return true;
            }
            return printAndApply(client, proposal.draft());
        });
    }

    private boolean propose(KubernetesClient client) {
        if (MetalLbSources.hasPools(client)) {
            err.println(
                    "This cluster has pools of MetalLB's. To keep their addresses, run: fairlead init --from-metallb");
        }
        LanSurvey lan = LanSurvey.read(client);
        Draft fixed = lan.poolProposal().propose();
        return printAndApply(
                client,
                lan.pools().isEmpty()
                        ? new DhcpProposal(DhcpSurvey.servers(client), lan)
                                .offer()
                                .map(fixed::noting)
                                .orElse(fixed)
                        : fixed);
    }

    boolean proposeDhcp() {
        return withCluster(client -> {
            LanSurvey lan = LanSurvey.read(client);
            return printAndApply(
                    client,
                    lan.leasing()
                            ? lan.poolProposal().propose()
                            : new DhcpProposal(DhcpSurvey.servers(client), lan).draft());
        });
    }

    private boolean withCluster(Predicate<KubernetesClient> action) {
        try (KubernetesClient client = Clusters.connect(cluster.config())) {
            return action.test(client);
        }
    }

    private boolean print(Draft draft) {
        KubernetesSerialization yaml = new KubernetesSerialization();
        draft.settings().forEach(each -> out.print(yaml.asYaml(each)));
        draft.pools().forEach(each -> out.print(yaml.asYaml(each)));
        out.flush();
        draft.notes().forEach(err::println);
        if (!apply && !(draft.pools().isEmpty() && draft.settings().isEmpty())) {
            err.println("Nothing was changed. Add --apply to apply this.");
        }
        draft.faults().forEach(this::complain);
        return draft.faults().isEmpty();
    }

    private boolean printAndApply(KubernetesClient client, Draft draft) {
        boolean complete = print(draft);
        return (!apply || new Applier(client, overwrite, err::println, this::complain).apply(draft)) && complete;
    }

    private void complain(String fault) {
        err.println("fairlead: " + fault);
    }
}
