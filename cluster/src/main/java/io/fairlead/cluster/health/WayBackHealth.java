package io.fairlead.cluster.health;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.model.text.Text;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The part of an address's health that depends on its nodes' routes back to the clients. Nobody knows where the clients
 * are, so only a trouble that shuts out all of them is a fault.
 */
public final class WayBackHealth {
    /** What the nodes that are named together have in common. */
    private record Told(Detour.Harm harm, String cause, DetourCure cure) {}

    private final Supplier<Stream<Detour>> found;

    WayBackHealth(Supplier<Stream<Detour>> found) {
        this.found = found;
    }

    /** Adds the worst trouble to a condition that holds. It names one node, so that others' coming and going rewrites nothing. */
    Finding addedTo(Finding announced) {
        Detour worst = announced.holds()
                ? inUse().min(Comparator.comparing(Detour::harm)).orElse(null)
                : null;
        if (worst == null) {
            return announced;
        }
        WayBackTrouble trouble = trouble(told(worst), List.of(worst));
        Finding own = trouble.finding();
        boolean decides = !own.holds() || (WayBackTrouble.isToldBy(own.reason()) && !announced.warning());
        return (decides ? own : announced).withMessage(announced.message() + " " + trouble.inOneText());
    }

    /** Those of standbys too. */
    public List<WayBackTrouble> troubles() {
        return detours().collect(groupingBy(WayBackHealth::told, LinkedHashMap::new, toList())).entrySet().stream()
                .map(alike -> trouble(alike.getKey(), alike.getValue()))
                .toList();
    }

    /** Whether a node that gets traffic now has a trouble. */
    public boolean mayLoseReplies() {
        return inUse().findAny().isPresent();
    }

    private Stream<Detour> inUse() {
        return detours().filter(detour -> detour.use() != Detour.Use.STANDBY);
    }

    private Stream<Detour> detours() {
        return found.get().filter(detour -> detour.harm() != Detour.Harm.NONE);
    }

    private static Told told(Detour detour) {
        String caveat = detour.hasRuleForAddress()
                ? " The node's rule for the Service's address prevents this only under IPVS, since a pod's reply is otherwise routed before it has that source."
                : "";
        return new Told(detour.harm(), detour.cause() + caveat, DetourCure.of(detour));
    }

    private static WayBackTrouble trouble(Told told, List<Detour> alike) {
        List<String> nodes =
                alike.stream().map(detour -> detour.node().name()).distinct().toList();
        String message = "On %s %s, %s %s"
                .formatted(nodes.size() == 1 ? "node" : "nodes", Text.some(nodes, 20), told.cause, told.cure.advice());
        Finding finding;
        if (alike.stream().allMatch(detour -> detour.use() == Detour.Use.STANDBY)) {
            finding = new Finding(
                    Names.ANNOUNCED, true, "StandbyWithoutWayBack", "This matters after a failover. " + message, false);
        } else {
            finding = switch (told.harm) {
                case EVERY_REQUEST_DROPPED -> Finding.of(Names.ANNOUNCED, Reason.NoWayBack, message);
                case FAR_REQUESTS_DROPPED -> Finding.of(Names.ANNOUNCED, Reason.AnnouncedToSubnetOnly, message);
                case FAR_REPLIES_ASTRAY, NONE ->
                    new Finding(Names.ANNOUNCED, true, "RepliesLeaveElsewhere", message, true);
            };
        }
        return new WayBackTrouble(finding, told.cure.command());
    }
}
