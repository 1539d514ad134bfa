package io.fairlead.cli.init;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Finds object names for the pools of MetalLB's ConfigMap, which may be called anything. */
final class PoolNames {
    private static final Pattern LABEL = Pattern.compile("[a-z0-9]([a-z0-9-]*[a-z0-9])?");
    private static final int LONGEST = 253;
    private static final int LONGEST_STEM = 240;

    private PoolNames() {}

    /** Maps each typed name to its own object name. A name that is valid as it stands never has to give way. */
    static Map<String, String> of(List<String> typed) {
        Map<String, String> names = new HashMap<>();
        typed.stream().filter(PoolNames::isValid).forEach(name -> names.put(name, name));
        for (String name : typed) {
            if (!names.containsKey(name)) {
                names.put(name, Resources.freeName(stem(name.toLowerCase(Locale.ROOT)), names.values()));
            }
        }
        return names;
    }

    private static boolean isValid(String name) {
        return name.length() <= LONGEST && Arrays.stream(name.split("\\.", -1)).allMatch(LABEL.asMatchPredicate());
    }

    private static String stem(String name) {
        if (isValid(name)) {
            return name;
        }
        String dashed = name.substring(0, Math.min(name.length(), LONGEST_STEM))
                .replaceAll("[^a-z0-9]+", "-")
                .replaceAll("^-|-$", "");
        return dashed.isEmpty() ? "pool" : dashed;
    }
}
