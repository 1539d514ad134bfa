package io.fairlead.cli.init;

import io.fairlead.cli.ClusterCommand;
import io.fairlead.model.text.UsageError;
import java.util.List;
import java.util.Optional;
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
        Init init = new Init(cluster, out(), err(), apply, overwrite);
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
            return init.proposeDhcp() ? 0 : 1;
        }
        if (apply && bgp.only != null) {
            throw new UsageError(
                    "--router-config prints only the router's side, which Fairlead cannot apply. Leave out one of the two.");
        }
        return (wishes.isPresent() ? init.proposeBgp(wishes.get(), bgp.only) : init.run(metalLbFiles)) ? 0 : 1;
    }
}
