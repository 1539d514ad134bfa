package io.fairlead.cli.forward;

import io.fairlead.model.text.Text;
import io.fairlead.model.text.UsageError;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A {@code [LOCAL:]PORT} argument.
 *
 * @param local null for the Service port's own number, and 0 for any that is free
 * @param port the number or the name of one of the Service's ports
 */
public record PortRequest(@Nullable Integer local, String port) {
    public static PortRequest parse(String typed) {
        String[] parts = typed.toLowerCase(Locale.ROOT).split(":", -1);
        String port = parts[parts.length - 1].strip().replaceFirst(" */ *tcp$", "");
        String local = parts.length == 2 ? parts[0].strip() : "";
        if (parts.length > 2 || !port.matches("[a-z0-9-]{1,63}") || !local.matches("[0-9]*")) {
            throw new UsageError(
                    Text.quote(typed) + " is not a port. Write 80, 8080:80, or 8080:http for a port's name.");
        }
        return new PortRequest(
                parts.length == 1 ? null : Integer.valueOf(local.isEmpty() ? 0 : number(local)),
                port.matches("[0-9]+") ? String.valueOf(number(port)) : port);
    }

    private static int number(String digits) {
        if (digits.length() > 9 || Integer.parseInt(digits) > 65535) {
            throw new UsageError(Text.quote(digits) + " is too high for a port; the highest is 65535.");
        }
        return Integer.parseInt(digits);
    }

    public boolean matches(@Nullable String name, int number) {
        return port.equals(name) || port.equals(String.valueOf(number));
    }
}
