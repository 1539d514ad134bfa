package io.fairlead.cli.init;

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
            split = ",",
            description = "Propose BGP with the routers at these addresses, and print their side too.")
    private List<String> routers = new ArrayList<>();

    @Option(
            names = "--router-as",
            paramLabel = "NUMBER",
            description = "The routers' AS number (default: as for the peers that exist, or else 64512).")
    private @Nullable Long routerAs;

    @Option(
            names = "--nodes-as",
            paramLabel = "NUMBER",
            description = "The nodes' AS number (default: as for the peers that exist, or else 64513).")
    private @Nullable Long nodesAs;

    @Option(
            names = "--bfd-interval",
            paramLabel = "MS",
            description =
                    "The milliseconds between BFD packets, of which 3 may be missed, or 0 for no BFD (default: as for the peers that exist, or else 300, and 6 may be missed).")
    private @Nullable Integer bfdMs;

    @Option(
            names = "--addresses",
            paramLabel = "RANGE",
            split = ",",
            description =
                    "The addresses to advertise, in a new pool if need be (default: the pools that exist, or else a private range).")
    private List<String> addresses = new ArrayList<>();

    @Option(
            names = "--router-config",
            paramLabel = "frr|bird",
            description = "Print only the router's side, on standard output.")
    RouterConfig.@Nullable Make only;

    /** Empty without {@code --bgp}. */
    Optional<BgpWishes> wishes(boolean overwrite) {
        if (routers.isEmpty()) {
            if (!addresses.isEmpty()
                    || Stream.of(routerAs, nodesAs, bfdMs, only).anyMatch(Objects::nonNull)) {
                throw new UsageError("These flags are for BGP. Add --bgp with the router's address.");
            }
            return Optional.empty();
        }
        if (bfdMs != null && bfdMs != 0 && (bfdMs < 10 || bfdMs > 60_000)) {
            throw new UsageError("--bfd-interval must be 0, or from 10 to 60000, not " + bfdMs + ".");
        }
        try {
            return Optional.of(new BgpWishes(
                    routers.stream().map(BgpOptions::router).distinct().toList(),
                    checked("--router-as", routerAs),
                    checked("--nodes-as", nodesAs),
                    bfdMs,
                    addresses.stream().map(PoolAddresses::normalise).distinct().toList(),
                    overwrite));
        } catch (IllegalArgumentException unreadable) {
            throw new UsageError(unreadable.getMessage() + ".");
        }
    }

    private static Ip router(String typed) {
        if (typed.contains("%")) {
            throw new UsageError(
                    "--bgp takes no link-local address. Write that BGPPeer yourself, as docs/bgp.md shows.");
        }
        return Ip.parse(typed);
    }

    private static @Nullable Long checked(String flag, @Nullable Long as) {
        if (as != null && (as < 1 || as > PeerSpec.HIGHEST_AS)) {
            throw new UsageError("%s must be from 1 to %d, not %d.".formatted(flag, PeerSpec.HIGHEST_AS, as));
        }
        return as;
    }
}
