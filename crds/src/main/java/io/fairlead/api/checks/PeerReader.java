package io.fairlead.api.checks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fairlead.api.v1beta1.BfdSpec;
import io.fairlead.api.v1beta1.NodePeer;
import io.fairlead.api.v1beta1.PeerSpec;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.text.Durations;
import io.fairlead.model.text.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks a BGPPeer, and fills in its defaults. */
public final class PeerReader {
    private static final int BGP_PORT = 179;
    private static final int LONGEST_SECONDS = 65_535;
    private static final int LONGEST_RESTART_SECONDS = 4_095;

    private PeerReader() {}

    /**
     * Throws {@link IllegalArgumentException} with a message for the user.
     *
     * @param nodesRouterId used if the spec has none
     */
    public static NodePeer read(String name, PeerSpec spec, @Nullable BfdSpec bfd, String nodesRouterId) {
        if ((spec.peerAddress() == null) == (spec.interfaceName() == null)) {
            throw new IllegalArgumentException("Set either peerAddress or interface");
        }
        RouterAddress router = spec.peerAddress() == null ? null : RouterAddress.parse(spec.peerAddress());
        Ip address = router == null ? null : router.ip();
        Ip source = address("sourceAddress", spec.sourceAddress());
        Ip routerId = address("routerID", spec.routerID());
        if (source != null && source.family() != (address == null ? Family.IPv6 : address.family())) {
            throw new IllegalArgumentException("sourceAddress is of another IP family than the router's address");
        }
        if (routerId != null
                && (routerId.family() != Family.IPv4 || routerId.value().signum() == 0)) {
            throw new IllegalArgumentException("routerID must be an IPv4 address other than 0.0.0.0");
        }
        String password = spec.password();
        if (password != null && password.getBytes(UTF_8).length > PeerSpec.LONGEST_PASSWORD) {
            throw new IllegalArgumentException("The password is longer than " + PeerSpec.LONGEST_PASSWORD + " bytes");
        }
        int hold = requireNonNullElse(seconds("holdTime", spec.holdTime()), 90);
        if (hold == 1 || hold == 2) {
            throw new IllegalArgumentException("holdTime must be 0, or at least 3s");
        }
        Integer restart = seconds("gracefulRestartTime", spec.gracefulRestartTime());
        if (restart != null && (restart < 3 || restart > LONGEST_RESTART_SECONDS)) {
            throw new IllegalArgumentException(
                    "gracefulRestartTime must be from 3s to " + LONGEST_RESTART_SECONDS + "s");
        }
        long ownAs = requireNonNullElse(spec.localASN(), spec.myASN());
        PeerSpec.SecretName secret = spec.passwordSecret();
        return new NodePeer(
                name,
                address == null ? null : address.toString(),
                router != null
                        ? router.link()
                        : requireNonNull(spec.interfaceName()).strip(),
                requireNonNullElse(spec.peerPort(), BGP_PORT),
                source == null ? null : source.toString(),
                ownAs,
                routerAs(spec, ownAs),
                routerId == null ? nodesRouterId : routerId.toString(),
                address == null || requireNonNullElse(spec.dualStackAddressFamily(), false)
                        ? List.of(Family.values())
                        : List.of(address.family()),
                hold,
                seconds("keepaliveTime", spec.keepaliveTime()),
                Math.max(1, requireNonNullElse(seconds("connectTime", spec.connectTime()), 10)),
                requireNonNullElse(spec.enableGracefulRestart(), true),
                requireNonNullElse(spec.ebgpMultiHop(), false),
                secret != null || (password != null && !password.isEmpty()),
                secret == null ? null : Text.name(secret.name()),
                bfd,
                restart,
                null);
    }

    private static @Nullable Long routerAs(PeerSpec spec, long ownAs) {
        if (spec.peerASN() != null) {
            return spec.peerASN();
        }
        return switch (Text.name(requireNonNullElse(spec.dynamicASN(), ""))) {
            case "internal" -> ownAs;
            case "external" -> null;
            default -> throw new IllegalArgumentException("Set peerASN, or set dynamicASN to internal or external");
        };
    }

    private static @Nullable Ip address(String field, @Nullable String typed) {
        return typed == null ? null : parse(field, typed);
    }

    static Ip parse(String field, String typed) {
        try {
            return Ip.parse(typed);
        } catch (IllegalArgumentException unreadable) {
            throw new IllegalArgumentException(field + ": " + unreadable.getMessage(), unreadable);
        }
    }

    private static @Nullable Integer seconds(String field, @Nullable String typed) {
        return typed == null
                ? null
                : Durations.parse(typed)
                        .filter(time -> time.toMillisPart() == 0 && time.toSeconds() <= LONGEST_SECONDS)
                        .map(time -> (int) time.toSeconds())
                        .orElseThrow(() -> new IllegalArgumentException(
                                "%s must be whole seconds up to %d, such as 90s, and not %s"
                                        .formatted(field, LONGEST_SECONDS, Text.quote(typed))));
    }
}
