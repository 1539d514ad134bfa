package io.fairlead.e2e.bench;

import java.util.List;
import java.util.Locale;

/** Prints each figure beside its baseline and its target, and remembers any miss. */
public final class Scorecard {
    private boolean allMet = true;

    public static double median(List<Double> samples) {
        List<Double> sorted = samples.stream().sorted().toList();
        return (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
    }

    public void atMostTimes(
            String what, double value, String unit, String baselineName, double baseline, double factor) {
        print(
                what,
                value,
                unit,
                versus(value, unit, baselineName, baseline) + "target at most " + factor + "x",
                value <= factor * baseline);
    }

    public void atLeastTimes(
            String what, double value, String unit, String baselineName, double baseline, double factor) {
        print(
                what,
                value,
                unit,
                versus(value, unit, baselineName, baseline) + "target at least " + factor + "x",
                value >= factor * baseline);
    }

    public void atMost(String what, double value, String unit, double limit) {
        print(what, value, unit, "target at most %s %s".formatted(number(limit), unit), value <= limit);
    }

    /** A figure that has no target. */
    public void note(String what, double value, String unit) {
        System.out.printf("       %s: %s %s%n", what, number(value), unit);
    }

    private static String versus(double value, String unit, String baselineName, double baseline) {
        return String.format(Locale.ROOT, "%.2fx %s (%s %s), ", value / baseline, baselineName, number(baseline), unit);
    }

    private void print(String what, double value, String unit, String target, boolean met) {
        allMet &= met;
        System.out.printf("%-6s %s: %s %s, %s%n", met ? "met" : "MISSED", what, number(value), unit, target);
    }

    private static String number(double value) {
        return String.format(Locale.ROOT, Math.abs(value) >= 100 || value == Math.rint(value) ? "%.0f" : "%.2f", value);
    }

    boolean allMet() {
        return allMet;
    }
}
