package io.fairlead.model.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** How far a typed word is from the one that was meant. */
public final class Spelling {
    private Spelling() {}

    /** The known word that was probably meant, if any is near. */
    public static Optional<String> nearest(String typed, Collection<String> known) {
        int near = Math.clamp(typed.length() / 3, 1, 3);
        return known.stream()
                .filter(each -> Math.abs(each.length() - typed.length()) <= near && distance(typed, each) <= near)
                .min(Comparator.<String>comparingInt(each -> distance(typed, each))
                        .thenComparing(Comparator.naturalOrder()));
    }

    /** A question to put after a sentence, or nothing. */
    public static String didYouMean(String typed, Collection<String> known) {
        return nearest(typed, known).map(" Did you mean %s?"::formatted).orElse("");
    }

    /** The fewest letters to add, drop, change or swap with the next. Letter case does not count. */
    public static int distance(String typed, String meant) {
        String a = typed.toLowerCase(Locale.ROOT);
        String b = meant.toLowerCase(Locale.ROOT);
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int change = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(change, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[a.length()][b.length()];
    }
}
