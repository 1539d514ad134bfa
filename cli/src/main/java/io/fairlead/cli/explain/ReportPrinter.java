package io.fairlead.cli.explain;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.fairlead.api.v1beta1.ProbeStatus;
import io.fairlead.cli.Screen;
import io.fairlead.cli.Screen.Cell;
import io.fairlead.cli.Screen.Colour;
import io.fairlead.cli.diagnosis.Diagnosis;
import io.fairlead.cli.diagnosis.Diagnosis.PodShare;
import io.fairlead.cli.diagnosis.InstallationReport;
import io.fairlead.cli.diagnosis.Problem;
import io.fairlead.cli.diagnosis.Problem.Hop;
import io.fairlead.cli.diagnosis.Problem.Severity;
import io.fairlead.cluster.health.BgpPath;
import io.fairlead.model.addresses.Ip;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays out a diagnosis for people. */
final class ReportPrinter {
    private static final Cell FAULT = Cell.of("FAULT", Colour.RED);

    private final Screen screen;

    ReportPrinter(Screen screen) {
        this.screen = screen;
    }

    void print(Diagnosis diagnosis) {
        screen.line(
                Cell.of(diagnosis.service(), Colour.BOLD),
                Cell.of(" (" + diagnosis.type() + "): "),
                verdict(diagnosis));
        screen.line("");
        screen.table(hops(diagnosis));
        screen.line("");
        screen.paragraph("", diagnosis.sharing());
        printTries(diagnosis);
        printMoves(diagnosis);
        diagnosis.problems().forEach(new ProblemPrinter(screen)::print);
    }

    private static Cell verdict(Diagnosis diagnosis) {
        List<Problem> problems = diagnosis.problems();
        if (!diagnosis.healthy()) {
            return Cell.of("broken: " + problems.getFirst().reason(), Colour.RED);
        }
        String fine = diagnosis.seenWorking() ? "healthy" : "no fault found";
        return !problems.isEmpty() && problems.getFirst().severity() == Severity.Warning
                ? Cell.of(fine + ", with a warning: " + problems.getFirst().reason(), Colour.YELLOW)
                : Cell.of(fine, Colour.GREEN);
    }

    private static List<List<Cell>> hops(Diagnosis diagnosis) {
        List<List<Cell>> rows = new ArrayList<>();
        if (diagnosis.externalName() != null) {
            rows.add(hop(diagnosis, Hop.Address, "alias of", diagnosis.externalName()));
        }
        if (diagnosis.addresses().isEmpty() && diagnosis.type().equals("LoadBalancer")) {
            rows.add(hop(diagnosis, Hop.Address, "address", "none"));
        }
        for (Diagnosis.Address address : diagnosis.addresses()) {
            String origin = address.pool() != null
                    ? ", from pool " + address.pool()
                    : address.tunnel() != null ? ", from fairlead tunnel on " + address.tunnel() : "";
            rows.add(hop(diagnosis, Hop.Address, "address", address.address() + origin));
            if (address.pool() != null
                    && (address.node() != null || address.paths().isEmpty())) {
                rows.add(hop(diagnosis, Hop.Announcement, "-> announced by", announcer(address)));
            }
            address.paths().forEach(path -> rows.add(path(diagnosis, address, path)));
        }
        if (!diagnosis.clusterIPs().isEmpty()) {
            rows.add(List.of(Cell.of(""), Cell.of("cluster IP"), Cell.of(String.join(", ", diagnosis.clusterIPs()))));
        }
        for (Diagnosis.PortPath port : diagnosis.ports()) {
            rows.add(hop(
                    diagnosis,
                    Hop.Port,
                    "-> port",
                    port.port() + "/" + port.protocol() + (port.name().isEmpty() ? "" : " (" + port.name() + ")")));
            if (!diagnosis.type().equals("ClusterIP")) {
                rows.add(List.of(Cell.of(""), Cell.of("   NodePort"), Cell.of(nodePort(port.nodePort()))));
            }
            boolean works =
                    port.pods().stream().anyMatch(pod -> pod.fromNodes().containsValue(ProbeStatus.Result.Connected));
            rows.add(row(!works && broken(diagnosis, Hop.TargetPort), "  -> target port", port.targetPort()));
            if (port.pods().isEmpty()) {
                rows.add(row(true, "    -> pod", "none"));
            }
            List<PodShare> lost = port.inUse().stream()
                    .filter(pod -> pod.fromNodes().values().stream().anyMatch(PodShare::failed))
                    .toList();
            port.pods().forEach(pod -> rows.add(pod(pod, lost.contains(pod) || broken(diagnosis, Hop.Pods))));
        }
        return rows;
    }

    /** A path that is down is a fault only where the address has no other, and the verdict says so. */
    private static List<Cell> path(Diagnosis diagnosis, Diagnosis.Address address, BgpPath path) {
        Cell mark = path.isUp()
                ? Cell.of("")
                : broken(diagnosis, Hop.Announcement)
                                && address.paths().stream().noneMatch(BgpPath::isUp)
                        ? FAULT
                        : Cell.of("warning", Colour.YELLOW);
        return List.of(mark, Cell.of("-> BGP path"), Cell.of(describe(path)));
    }

    private static boolean broken(Diagnosis diagnosis, Hop hop) {
        return diagnosis.problems().stream().anyMatch(each -> each.hop() == hop && each.severity() == Severity.Fault);
    }

    private static List<Cell> hop(Diagnosis diagnosis, Hop hop, String name, String text) {
        return row(broken(diagnosis, hop), name, text);
    }

    private static List<Cell> row(boolean broken, String name, String text) {
        return List.of(broken ? FAULT : Cell.of(""), Cell.of(name), Cell.of(text));
    }

    private static String announcer(Diagnosis.Address address) {
        if (address.node() == null) {
            return "no node";
        }
        return address.node()
                + (address.interfaceName() == null ? "" : " on " + address.interfaceName())
                + (address.standbys().isEmpty()
                        ? "; no standby"
                        : "; standbys " + String.join(", ", address.standbys()));
    }

    private static String describe(BgpPath path) {
        return "from %s through %s: %s%s"
                .formatted(
                        path.peer(),
                        path.node(),
                        path.state().name().toLowerCase(Locale.ROOT),
                        path.weight() == null ? "" : ", weight " + path.weight());
    }

    private static String nodePort(Diagnosis.@Nullable NodePort nodePort) {
        if (nodePort == null) {
            return "none";
        }
        Boolean needed = nodePort.needed();
        return nodePort.port() + ", chosen by " + nodePort.chosenBy()
                + (needed == null ? "" : needed ? "; traffic comes in by it" : "; the address does not need it");
    }

    private static List<Cell> pod(PodShare pod, boolean broken) {
        String state = switch (pod.state()) {
            case Ready -> "";
            case Terminating -> ", terminating";
            case NotReady -> ", not ready";
        };
        return row(
                broken,
                "    -> pod",
                String.format(
                        Locale.ROOT,
                        "%3.0f%%  %s (%s)%s%s",
                        100 * pod.share(),
                        pod.pod(),
                        Ip.parse(pod.address()).withPort(pod.port()),
                        pod.node().isEmpty() ? "" : " on " + pod.node(),
                        state));
    }

    private void printTries(Diagnosis diagnosis) {
        List<PodShare> pods = diagnosis.ports().stream()
                .flatMap(port -> port.pods().stream())
                .filter(pod -> !pod.fromNodes().isEmpty())
                .distinct()
                .toList();
        if (pods.isEmpty()) {
            return;
        }
        Set<String> nodes = pods.getFirst().fromNodes().keySet();
        List<List<Cell>> rows = new ArrayList<>();
        rows.add(Screen.heading(
                Stream.concat(Stream.of("TO POD", "ON"), nodes.stream().map(node -> "FROM " + node))
                        .toArray(String[]::new)));
        for (PodShare pod : pods) {
            rows.add(Stream.concat(
                            Stream.of(Cell.of(pod.pod() + ":" + pod.port()), Cell.of(pod.node())),
                            pod.fromNodes().values().stream().map(ReportPrinter::cell))
                    .toList());
        }
        screen.line("");
        screen.table(rows);
    }

    private static Cell cell(ProbeStatus.Result result) {
        return switch (result) {
            case Connected -> Cell.of("ok", Colour.GREEN);
            case Refused -> Cell.of("REFUSED", Colour.RED);
            case TimedOut -> Cell.of("NO ANSWER", Colour.RED);
            case Unreachable -> Cell.of("NO ROUTE", Colour.RED);
            case NotTried -> Cell.of("not tried");
        };
    }

    private void printMoves(Diagnosis diagnosis) {
        List<List<Cell>> rows = new ArrayList<>();
        rows.add(Screen.heading("MOVED AT", "ADDRESS", "FROM", "TO", "BECAUSE"));
        for (Diagnosis.Address address : diagnosis.addresses()) {
            for (Diagnosis.PastMove move : address.moves()) {
                rows.add(Screen.row(
                        move.at(),
                        address.address(),
                        requireNonNullElse(move.from(), "no node"),
                        requireNonNullElse(move.to(), "no node"),
                        move.why()));
            }
        }
        if (rows.size() > 1) {
            screen.line("");
            screen.table(rows);
        }
    }

    void print(InstallationReport report) {
        List<String> pools = report.pools().stream()
                .map(pool -> "%s (%d used, %d free)".formatted(pool.name(), pool.used(), pool.free()))
                .toList();
        screen.table(List.of(
                List.of(Cell.of("operator"), Cell.of(report.operator().name().toLowerCase(Locale.ROOT))),
                List.of(Cell.of("speakers"), Cell.of(report.speakers().size() + " running")),
                List.of(Cell.of("pools"), Cell.of(pools.isEmpty() ? "none" : String.join(", ", pools)))));
        report.problems().forEach(new ProblemPrinter(screen)::print);
        screen.line("");
        if (report.services().isEmpty()) {
            screen.line("There is no LoadBalancer Service.");
            return;
        }
        List<List<Cell>> rows = new ArrayList<>();
        rows.add(Screen.heading("SERVICE", "ADDRESS", "NODE", "VERDICT"));
        for (Diagnosis service : report.services()) {
            rows.add(List.of(
                    Cell.of(service.service()),
                    Cell.of(
                            service.addresses().isEmpty()
                                    ? "<pending>"
                                    : service.addresses().stream()
                                            .map(Diagnosis.Address::address)
                                            .collect(joining(","))),
                    Cell.of(service.addresses().stream()
                            .flatMap(each -> Stream.ofNullable(
                                    each.node() == null && !each.paths().isEmpty() ? "<by BGP>" : each.node()))
                            .distinct()
                            .collect(joining(","))),
                    verdict(service)));
        }
        screen.table(rows);
        screen.line("");
        screen.line("\"fairlead explain NAME -n NAMESPACE\" gives the cure, and tries its address and pods.");
    }
}
