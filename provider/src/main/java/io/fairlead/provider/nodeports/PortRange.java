package io.fairlead.provider.nodeports;

import static java.util.Objects.requireNonNullElse;

import io.fairlead.api.v1beta1.NodePortPolicy;
import io.fairlead.model.text.Text;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The NodePorts from {@code first} to {@code last}, both included. */
public record PortRange(int first, int last) {
    private static final Pattern FORM = Pattern.compile("\\s*(\\d{1,5})\\s*(?:-\\s*(\\d{1,5})\\s*)?");

    /** Throws {@link IllegalArgumentException} with a message for the user. */
    public static Optional<PortRange> of(@Nullable NodePortPolicy policy) {
        if (policy == null || policy.range() == null) {
            return Optional.empty();
        }
        Matcher form = FORM.matcher(policy.range());
        if (form.matches()) {
            int first = Integer.parseInt(form.group(1));
            int last = Integer.parseInt(requireNonNullElse(form.group(2), form.group(1)));
            if (1 <= first && first <= last && last <= 65535) {
                return Optional.of(new PortRange(first, last));
            }
        }
        throw new IllegalArgumentException("nodePorts.range " + Text.quote(policy.range())
                + " is not a range of ports from low to high, such as 30000-30099");
    }

    public boolean contains(int port) {
        return first <= port && port <= last;
    }

    @Override
    public String toString() {
        return first + "-" + last;
    }
}
