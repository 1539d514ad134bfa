package io.fairlead.cluster.migration;

import io.fairlead.api.Finding;
import io.fairlead.api.Reason;
import io.fairlead.model.addresses.Ip;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Recovers the tags from the AddressAssigned message of commit af3645a, which wrote none. A message may quote what a
 * user typed, but never at its start or its end, so only those are read.
 */
public final class FirstReleaseMigration {

    /** What the tags would say. The host is null unless a tunnel wrote the status. */
    public record Tags(List<Ip> assigned, @Nullable String tunnelHost, String tunnelVia) {}

    private static final String ADDRESS = "([0-9a-f:.]+[0-9a-f:])";
    private static final Pattern ASSIGNED = Pattern.compile("Assigned " + ADDRESS + "[ ,]");
    private static final Pattern KEPT = Pattern.compile(
            "(?: Meanwhile it keeps %1$s\\.)?? Meanwhile it keeps %1$s\\.(?: Giving back [0-9a-f:.]+, granted at version \\d+\\.)*$"
                    .formatted(ADDRESS));
    private static final Pattern LISTENING = Pattern.compile("^Listening on \\[?" + ADDRESS + "]?:\\d+,");
    private static final Pattern SIGNED = Pattern.compile("\\(fairlead tunnel on ([^ ()]+)\\)$");

    private FirstReleaseMigration() {}

    public static Tags tagsOf(Finding assigned) {
        String message = assigned.message();
        if (assigned.reason().equals(Reason.ProviderFailed.name())) {
            // This one ends in a server's words.
            return new Tags(List.of(), null, "");
        }
        Matcher signed = SIGNED.matcher(message);
        if (signed.find()) {
            String via = message.contains("through NodePorts") ? "node-ports" : "api-server";
            return new Tags(addresses(LISTENING, message), signed.group(1), via);
        }
        return new Tags(
                assigned.holds()
                        ? addresses(ASSIGNED, message.split(" The other family waits: ", 2)[0])
                        : addresses(KEPT, message),
                null,
                "");
    }

    private static List<Ip> addresses(Pattern pattern, String text) {
        return pattern.matcher(text)
                .results()
                .flatMap(match -> IntStream.rangeClosed(1, match.groupCount()).mapToObj(match::group))
                .flatMap(address -> Ip.tryParse(address).stream())
                .toList();
    }
}
