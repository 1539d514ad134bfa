package io.fairlead.cli.init;

import java.math.BigInteger;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads numbers, switches and times as Go does, whose YAML library both kubectl and MetalLB use. */
final class GoValues {
    private static final Map<Pattern, Integer> RADIXES = Map.of(
            Pattern.compile("\\+?0x([0-9a-f]{1,16})"), 16,
            Pattern.compile("\\+?0o?([0-7]{1,22})"), 8,
            Pattern.compile("\\+?0b([01]{1,64})"), 2);
    private static final String DECIMAL = "(?:\\.[0-9]+|[0-9]+(?:\\.[0-9]*)?)";
    private static final Pattern NUMBER = Pattern.compile("[-+]?" + DECIMAL + "(?:e[-+]?[0-9]+)?");
    private static final Pattern TIME_PART = Pattern.compile("(" + DECIMAL + ")(ms|s|m|h)");
    private static final Pattern TIME = Pattern.compile("(?:" + TIME_PART + "){1,4}");

    private GoValues() {}

    /** A leading zero means octal, and there is no base 60. A double holds every number that MetalLB has a use for. */
    static Optional<Double> number(String typed) {
        String text = typed.strip().toLowerCase(Locale.ROOT).replace("_", "");
        for (var radix : RADIXES.entrySet()) {
            Matcher digits = radix.getKey().matcher(text);
            if (digits.matches()) {
                return Optional.of(new BigInteger(digits.group(1), radix.getValue()).doubleValue());
            }
        }
        return NUMBER.matcher(text).matches() ? Optional.of(Double.valueOf(text)) : Optional.empty();
    }

    static Optional<Boolean> flag(String typed) {
        return switch (typed.strip().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "y", "on" -> Optional.of(true);
            case "false", "no", "n", "off" -> Optional.of(false);
            default -> Optional.empty();
        };
    }

    /** Takes a time such as 1.5m or 2h30m. */
    static Optional<Double> seconds(String typed) {
        return TIME.matcher(typed.strip()).matches()
                ? TIME_PART
                        .matcher(typed)
                        .results()
                        .map(part -> inSeconds(Double.parseDouble(part.group(1)), part.group(2)))
                        .reduce(Double::sum)
                : Optional.empty();
    }

    private static double inSeconds(double count, String unit) {
        return switch (unit) {
            case "ms" -> count / 1000;
            case "m" -> count * 60;
            case "h" -> count * 3600;
            default -> count;
        };
    }
}
