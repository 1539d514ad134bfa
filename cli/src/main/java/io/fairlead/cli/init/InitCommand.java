package io.fairlead.cli.init;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fairlead.cli.ClusterCommand;
import io.fairlead.kube.client.Clusters;
import io.fairlead.model.text.UsageError;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "init",
        description = "Proposes a first pool or a BGP setup, or translates MetalLB's, and prints it as YAML.")
public final class InitCommand extends ClusterCommand {

    @Option(
            names = "--from-metallb",
            arity = "0..*",
            paramLabel = "FILE",
            description =
                    "Translate MetalLB's resources, or its old ConfigMap: those in these files or directories (- is standard input), or else the cluster's.")
    private @Nullable List<String> metalLbFiles;

    @Option(names = "--apply", description = "Also add the result to the cluster. What exists is left as it is.")
    private boolean apply;

    @Option(
            names = "--overwrite",
            description =
                    "Also change what exists: a router's BGPPeer to match the flags of --bgp, or resources with the names of MetalLB's.")
    private boolean overwrite;

    @Option(names = "--dhcp", description = "Propose a pool that leases each address from the LAN's DHCP server.")
    private boolean dhcp;

    @Mixin
    private BgpOptions bgp = new BgpOptions();

    @Override
    protected int run() {

        Optional<BgpWishes> wishes = bgp.wishes(overwrite);
        if (overwrite && wishes.isEmpty() && metalLbFiles == null) {
            throw new UsageError(
                    "--overwrite goes with --bgp or --from-metallb. To change a pool, run: kubectl edit flpool NAME");
        }
        if (wishes.isPresent() && metalLbFiles != null) {
            throw new UsageError("Give --bgp or --from-metallb, not both. The second translates MetalLB's own peers.");
        }
        if (dhcp && (wishes.isPresent() || metalLbFiles != null)) {
            throw new UsageError("Give --dhcp on its own. --bgp and --from-metallb use fixed ranges.");
        }
        if (dhcp) {
            return proposeDhcp() ? 0 : 1;
        }
        if (apply && bgp.only != null) {
            throw new UsageError(
                    "--router-config prints only the router's side, which Fairlead cannot apply. Leave out one of the two.");
        }
        return (wishes.isPresent() ? proposeBgp(wishes.get(), bgp.only) : proposeOrTranslate()) ? 0 : 1;
    }

    /** Returns whether nothing was left out or refused. */
    private boolean proposeOrTranslate() {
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
    private boolean proposeBgp(BgpWishes wishes, RouterConfig.@Nullable Make only) {
        return withCluster(client -> {
            BgpProposal proposal = new BgpProposal(wishes, LanSurvey.read(client), Resources.read(client));
            if (only != null) {
                out().print(proposal.routerConfig(only));
                out().flush();
                return true;
            }
            return printAndApply(client, proposal.draft());
        });
    }

    private boolean propose(KubernetesClient client) {
        if (MetalLbSources.hasPools(client)) {
            err().println(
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

    private boolean proposeDhcp() {
        return withCluster(client -> {
            LanSurvey lan = LanSurvey.read(client);
            return printAndApply(
                    client,
                    lan.leasing()
                            ? lan.poolProposal().propose()
                            : new DhcpProposal(DhcpSurvey.servers(client), lan).draft());
        });
    }

    private boolean print(Draft draft) {
        KubernetesSerialization yaml = new KubernetesSerialization();
        draft.settings().forEach(each -> out().print(yaml.asYaml(each)));
        draft.pools().forEach(each -> out().print(yaml.asYaml(each)));
        out().flush();
        draft.notes().forEach(err()::println);
        if (!apply && !(draft.pools().isEmpty() && draft.settings().isEmpty())) {
            err().println("Nothing was changed. Add --apply to apply this.");
        }
        draft.faults().forEach(this::complain);
        return draft.faults().isEmpty();
    }

    private boolean printAndApply(KubernetesClient client, Draft draft) {
        boolean complete = print(draft);
        return (!apply || new Applier(client, overwrite, err()::println, this::complain).apply(draft)) && complete;
    }

    private void complain(String fault) {
        err().println("fairlead: " + fault);
    }

    private boolean withCluster(Predicate<KubernetesClient> action) {
        try (KubernetesClient client = Clusters.connect(cluster.config())) {
            return action.test(client);
        }
    }
}
