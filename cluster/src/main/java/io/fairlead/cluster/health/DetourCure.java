package io.fairlead.cluster.health;

import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a node's owner must do about a {@link Detour}.
 *
 * @param advice sentences, which end by introducing the command if there is one
 * @param command one line for a root shell on the node
 */
record DetourCure(String advice, @Nullable String command) {
    /** Linux allows nearly any name. These can be quoted for the shell, for nft and in a message. */
    private static final Pattern QUOTABLE = Pattern.compile("[!-~&&[^\"*/\\\\`]]{1,15}");

    static DetourCure of(Detour detour) {
        String link = detour.link().name();
        if (!QUOTABLE.matcher(link).matches()) {
            return new DetourCure("No command can quote the name of that interface, so rename it first.", null);
        }
        Optional<Ip> known = Ip.tryParse(detour.path().router())
                .or(() -> Optional.ofNullable(detour.peer()))
                .filter(each -> each.family() == detour.address().family());
        Optional<Ip> router = known.or(() -> likelyRouter(detour));
        if ((detour.isFiltered() && detour.subnets().findAny().isEmpty())
                || (detour.repliesGoAstray() && router.isEmpty())) {
            return new DetourCure("Give %s an address and a subnet of its network.".formatted(link), null);
        }
        String advice = detour.isFiltered() && !detour.path().hasRoutes() ? "Run" : "If there are such clients, run";
        List<String> steps = new ArrayList<>();
        if (detour.isFiltered()) {
            steps.add("echo 2 > " + quoted("/proc/sys/net/ipv4/conf/" + link + "/rp_filter"));
        }
        if (detour.repliesGoAstray()) {
            steps.addAll(routeRepliesBack(detour, router.orElseThrow()));
        }
        if (detour.repliesGoAstray() && known.isEmpty()) {
            // A wrong guess would lose the replies that arrive today, so nothing is changed unless that machine exists.
            steps.addFirst("ping -c 1 " + router.orElseThrow());
            advice = "The router of that network is taken to be %s, so correct the command if it is not. %s"
                    .formatted(router.orElseThrow(), advice);
        }
        return new DetourCure(advice + " this there as root:", String.join(" && ", steps));
    }

    /** The first address of the subnet, which is preferably the one that has the Service's. */
    private static Optional<Ip> likelyRouter(Detour detour) {
        return detour.subnets()
                .filter(subnet -> subnet.hostBits() > 1)
                .min(Comparator.comparing(subnet -> !subnet.contains(detour.address())))
                .map(subnet -> {
                    Ip first = subnet.range().first().plus(1);
                    return first.equals(subnet.address())
                            ? subnet.range().last().plus(-1)
                            : first;
                });
    }

    /**
     * Marks each connection that arrives by the link and would be answered through another, and routes its replies by that
     * mark. kube-proxy's marks lie above the low byte. The rule comes last, since it is what the speaker sees of a cure.
     */
    private static List<String> routeRepliesBack(Detour detour, Ip router) {
        boolean ipv4 = router.family() == Family.IPv4;
        String ip = ipv4 ? "ip" : "ip -6";
        String link = detour.link().name();
        int table = detour.path().table();
        int mark = table & 0xff;
        String markReplies = "ct direction reply ct mark & 255 == %1$d mark set mark | %1$d;".formatted(mark);
        String rules = ("add %1$s; flush %1$s; %1$s {"
                        + " chain pre { type filter hook prerouting priority -150;"
                        + " iifname \"%2$s\" ct state new fib saddr oifname != \"%2$s\" ct mark set ct mark | %3$d; %4$s };"
                        + " chain out { type route hook output priority -150; %4$s }; }")
                .formatted("table %s fairlead%d".formatted(ipv4 ? "ip" : "ip6", table), link, mark, markReplies);
        List<String> steps = new ArrayList<>(List.of(
                "%s route replace default via %s dev %s%s metric %5$d table %5$d"
                        .formatted(
                                ip,
                                router,
                                quoted(link),
                                ipv4 && !detour.link().reaches(router) ? " onlink" : "",
                                table),
                "nft " + quoted(rules),
                "%s rule add fwmark %d/255 lookup %d".formatted(ip, mark, table)));
        if (detour.path().filterSeesMarks()) {
            // The filter would otherwise look for the pod in that table, and drop its reply.
            steps.add("ip rule add iif %s fwmark %d/255 lookup main".formatted(quoted(link), mark));
        }
        return steps;
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}
