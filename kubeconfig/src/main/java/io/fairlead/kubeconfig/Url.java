package io.fairlead.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A server's or proxy's URL. {@code login} is "user:password", and kept apart so that {@code address} can be shown. */
record Url(URI address, @Nullable String login) {
    /** Go takes characters in a password that {@link URI} does not. */
    private static final Pattern PARTS = Pattern.compile("(?:(\\w+)://)?(?:([^/?#]*)@)?([^?#]*).*");

    /** Without a scheme it is http, as in kubectl. */
    static Optional<Url> parse(String text) {
        Matcher parts = PARTS.matcher(text.strip());
        if (!parts.matches()) {
            return Optional.empty();
        }
        try {
            String scheme = requireNonNullElse(parts.group(1), "http").toLowerCase(Locale.ROOT);
            URI address = new URI(scheme + "://" + parts.group(3));
            return address.getHost() == null || address.getPort() > 65_535
                    ? Optional.empty()
                    : Optional.of(new Url(address, parts.group(2) == null ? null : decode(parts.group(2))));
        } catch (URISyntaxException | IllegalArgumentException bad) {
            return Optional.empty();
        }
    }

    private static String decode(String login) {
        return URLDecoder.decode(login.replace("+", "%2B"), UTF_8) + (login.contains(":") ? "" : ":");
    }

    String scheme() {
        return address.getScheme();
    }

    boolean isHttps() {
        return scheme().equals("https");
    }

    /** An IPv6 address comes without its brackets. */
    String host() {
        return address.getHost().replaceAll("[\\[\\]]", "").toLowerCase(Locale.ROOT);
    }

    int port() {
        return address.getPort() >= 0
                ? address.getPort()
                : switch (scheme()) {
                    case "http" -> 80;
                    case "https" -> 443;
                    default -> 1080;
                };
    }

    @Override
    public String toString() {
        return address.toString();
    }
}
