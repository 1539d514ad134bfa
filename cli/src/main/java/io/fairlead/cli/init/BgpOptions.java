package io.fairlead.cli.init;

import static java.util.Objects.requireNonNullElse;

import io.fairlead.api.v1beta1.PeerSpec;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.text.UsageError;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of {@code init --bgp}. */
final class BgpOptions {
    @Option(
            names = "--bgp",
            paramLabel = "ROUTER",
            description = "Propose BGP with the router at this address, and print the router's side too.")
    private @Nullable String router;

    @Option(names = "--router-as", paramLabel = "NUMBER", description = "The router's AS number (default: 64512).")
    private @Nullable Long routerAs;

    @Option(names = "--nodes-as", paramLabel = "NUMBER", description = "The nodes' AS number (default: 64513).")
    private @Nullable Long nodesAs;

    @Option(
            names = "--bfd-interval",
            paramLabel = "MS",
            description =
                    "The milliseconds between BFD packets, of which 3 may be missed, or 0 for no BFD (default: 300, and 5 may be missed).")
    private @Nullable Integer bfdMs;

    @Option(
            names = "--addresses",
            paramLabel = "RANGE",
            split = ",",
            description =
                    "The addresses of a new pool to advertise (default: the pools that exist, or else a private range).")
    private List<String> addresses = new ArrayList<>();

    @Option(
            names = "--router-config",
            paramLabel = "frr|bird",
            description = "Print only the router's side, on standard output.")
    RouterConfig.@Nullable Make only;

    /** Empty without {@code --bgp}. */
    Optional<BgpProposal.Wishes> wishes() {
        if (router == null) {
            if (!addresses.isEmpty()
                    || Stream.of(routerAs, nodesAs, bfdMs, only).anyMatch(Objects::nonNull)) {
                throw new UsageError("These flags are for BGP. Add --bgp with the router's address.");
            }
            return Optional.empty();
        }
        int interval = requireNonNullElse(bfdMs, 300);
        if (interval != 0 && (interval < 10 || interval > 60_000)) {
            throw new UsageError("--bfd-interval must be 0, or from 10 to 60000, not " + interval + ".");
        }
        try {
            return Optional.of(new BgpProposal.Wishes(
                    Ip.parse(router),
                    checked("--router-as", requireNonNullElse(routerAs, 64_512L)),
                    checked("--nodes-as", requireNonNullElse(nodesAs, 64_513L)),
                    interval,
                    // By default a stall of one second must not drop a route. Whoever names an interval wants speed.
                    bfdMs == null ? 5 : 3,
                    addresses.stream().map(PoolEntry::normalise).toList()));
        } catch (IllegalArgumentException unreadable) {
            throw new UsageError(unreadable.getMessage() + ".");
        }
    }

    private static long checked(String flag, long as) {
        if (as < 1 || as > PeerSpec.HIGHEST_AS) {
            throw new UsageError("%s must be from 1 to %d, not %d.".formatted(flag, PeerSpec.HIGHEST_AS, as));
        }
        return as;
    }
}
