package io.fairlead.cli;

import io.fairlead.api.Text;
import java.util.Locale;
import java.util.regex.Pattern;

/** A Service's namespace and name, both fit to stand in a URL. */
public record ServiceName(String namespace, String name) {
    private static final Pattern LABEL = Pattern.compile("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");

    /** Reads NAME or svc/NAME, and returns the name. */
    public static String parse(String typed) {
        String name = typed.strip().toLowerCase(Locale.ROOT).replaceFirst("^(svc|services?) */ *", "");
        if (name.contains("/")) {
            throw new UsageError(
                    Text.quote(typed) + " is not a Service. Write NAME or svc/NAME, and give its namespace with -n.");
        }
        return label(name, "Service");
    }

    static String label(String typed, String kind) {
        String name = typed.strip().toLowerCase(Locale.ROOT);
        if (!LABEL.matcher(name).matches()) {
            throw new UsageError("%s cannot be the name of a %s, which has 1 to 63 letters, digits and dashes."
                    .formatted(Text.quote(typed), kind));
        }
        return name;
    }

    public UserError notFound() {
        return new UserError(
                "There is no Service %s in namespace %s. Give another namespace with -n.".formatted(name, namespace));
    }

    @Override
    public String toString() {
        return namespace + "/" + name;
    }
}
