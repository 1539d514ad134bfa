package io.fairlead.operator.dhcp.facts;

import io.fairlead.api.Names;
import io.fairlead.model.text.Text;
import io.fairlead.operator.claims.Ledger;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The names that a DHCP server may be told for one lease. Routers put them into the LAN's DNS, so a tenant must not get one
 * that clients trust or that is another's.
 *
 * @param key the lease's, whether or not it exists yet
 * @param services those that use it, as namespace/name
 */
public record DhcpHostnames(String key, Collection<String> services, DhcpLeases leases, Ledger ledger) {
    private static final int LONGEST = 63;
    private static final Pattern LABEL = Pattern.compile("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");
    private static final Pattern NOT_IN_A_LABEL = Pattern.compile("[^-a-z0-9]+");

    /** Clients look these up unasked, or take them for themselves or for the router. */
    private static final Set<String> RESERVED = Set.of(
            "wpad",
            "isatap",
            "autoconfig",
            "autodiscover",
            "localhost",
            "localdomain",
            "broadcasthost",
            "ip6-localhost",
            "ip6-loopback",
            "router");

    /** Empty if the Service names none. */
    public static Optional<String> typedIn(Map<String, String> annotations) {
        return Optional.ofNullable(annotations.get(Names.HOSTNAME))
                .map(typed -> typed.strip().toLowerCase(Locale.ROOT))
                .filter(typed -> !typed.isEmpty());
    }

    /** The warning for a name that no server would take. */
    public static Optional<String> slipInForm(String typed) {
        return LABEL.matcher(typed).matches() && !typed.chars().allMatch(Character::isDigit)
                ? Optional.empty()
                : Optional.of(
                        "%s is %s, and is ignored. Use up to 63 letters, digits and dashes, not digits alone, and with no domain."
                                .formatted(Names.HOSTNAME, Text.quote(typed)));
    }

    /** The warning for a name that this lease may not have. */
    public Optional<String> slip(String typed) {
        return slipInForm(typed)
                .or(() -> objection(typed)
                        .map(why -> "%s is %s, and is ignored, because %s. Choose another name."
                                .formatted(Names.HOSTNAME, Text.quote(typed), why)));
    }

    private Optional<String> objection(String name) {
        if (RESERVED.contains(name)) {
            return Optional.of("that name has a meaning of its own on a LAN");
        }
        return ledger.nodeAddresses().stream()
                .flatMap(address -> ledger.nodeAt(address).stream())
                .filter(node -> node.equals(name) || node.startsWith(name + "."))
                .findFirst()
                .map("node %s has that name"::formatted)
                .or(() -> otherService(name).map("Service %s has that name"::formatted));
    }

    /** A lease keeps the name that it has. If two have come by the same, the first by key does. */
    private Optional<String> otherService(String name) {
        Optional<DhcpLeaseFacts> holder = leases.byKey().values().stream()
                .filter(lease ->
                        name.equals(lease.spec().hostname()) && !lease.spec().release())
                .findFirst();
        if (holder.isPresent()) {
            return holder.filter(lease -> !lease.key().equals(key))
                    .map(lease -> lease.owner().service());
        }
        return IntStream.range(0, name.length())
                .filter(at -> name.charAt(at) == '-')
                .mapToObj(at -> name.substring(at + 1) + "/" + name.substring(0, at))
                .filter(service ->
                        !services.contains(service) && ledger.service(service).isPresent())
                .findFirst();
    }

    /**
     * The name to send.
     *
     * @param typed those that the Services ask for
     * @param stored the one that the lease has
     * @param keepsStored whether to prefer that to the default
     */
    public String choose(List<String> typed, @Nullable String stored, boolean keepsStored, DhcpIdentity identity) {
        String whole = NOT_IN_A_LABEL
                .matcher(identity.words().toLowerCase(Locale.ROOT))
                .replaceAll("-")
                .replaceFirst("^-+", "");
        return Stream.of(
                        Stream.ofNullable(stored).filter(typed::contains),
                        typed.stream().sorted(),
                        Stream.ofNullable(stored).filter(_ -> keepsStored || !typed.isEmpty()),
                        Stream.of(whole.length() <= LONGEST ? whole : endingInHash(whole, whole)))
                .flatMap(names -> names)
                .filter(name -> slip(name).isEmpty())
                .findFirst()
                .orElseGet(() -> endingInHash(whole, identity.text()));
    }

    private static String endingInHash(String name, String hashed) {
        String hash = "-%08x".formatted(hashed.hashCode());
        return name.substring(0, Math.min(name.length(), LONGEST - hash.length())) + hash;
    }
}
