package io.fairlead.cluster.migration;

import static java.util.stream.Collectors.toSet;

import io.fairlead.api.v1beta1.NodeReport;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The annotations on a speaker's Lease in which the last release kept the node's report. Being released names, they are
 * still written. That also saves most of the report while a CRD that has not been upgraded drops the field.
 */
public final class ReportMigration {

    private static final String SERVICE_PROXY = "fairlead.io/service-proxy";
    private static final String WITHOUT_IPV6 = "fairlead.io/without-ipv6";
    private static final String DEPRECATED_PREFIXES = "fairlead.io/deprecated-prefixes";

    private ReportMigration() {}

    /** The report for a node whose Speaker has none in its status. */
    public static Optional<NodeReport> reportIn(Map<String, String> annotations) {
        return Stream.of(NodeReport.ServiceProxy.values())
                .filter(verdict -> verdict.name().equals(annotations.get(SERVICE_PROXY)))
                .findFirst()
                .map(verdict -> new NodeReport(
                        verdict,
                        words(annotations, WITHOUT_IPV6),
                        words(annotations, DEPRECATED_PREFIXES),
                        Set.of(),
                        NodeReport.Departure.None,
                        false));
    }

    private static Set<String> words(Map<String, String> annotations, String name) {
        return Stream.of(annotations.getOrDefault(name, "").split(" ", -1))
                .filter(word -> !word.isEmpty())
                .collect(toSet());
    }

    public static Map<String, String> annotationsOf(NodeReport report) {
        return Map.of(
                SERVICE_PROXY, report.serviceProxy().name(),
                WITHOUT_IPV6, String.join(" ", report.withoutIpv6()),
                DEPRECATED_PREFIXES, String.join(" ", report.deprecatedPrefixes()));
    }
}
