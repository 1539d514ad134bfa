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
import io.fairlead.model.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Lays out a diagnosis for people. */
record ReportPrinter(Screen screen) {
    private static final int MOST_IN_A_ROW = 2;
    private static final Cell FAULT = Cell.of("FAULT", Colour.RED);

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
        List<Diagnosis.Address> ofNodes =
                diagnosis.addresses().stream().filter(Diagnosis.Address::ofNode).toList();
        if (!ofNodes.isEmpty()) {
            List<String> owned = ofNodes.stream()
                    .map(each -> each.address() + (each.node() == null ? "" : " (" + each.node() + ")"))
                    .toList();
            rows.add(hop(
                    diagnosis,
                    Hop.Address,
                    "address",
                    "the nodes' own, from pool " + ofNodes.getFirst().pool()));
            rows.add(hop(diagnosis, Hop.Announcement, "-> nodes", Text.some(owned)));
        }
        for (Diagnosis.Address address : ofNodes.isEmpty() ? diagnosis.addresses() : List.<Diagnosis.Address>of()) {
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
            rows.add(row(false, "cluster IP", String.join(", ", diagnosis.clusterIPs())));
        }
        for (Diagnosis.PortPath port : diagnosis.ports()) {
            String name = port.name().isEmpty() ? "" : " (" + port.name() + ")";
            rows.add(hop(diagnosis, Hop.Port, "-> port", port.port() + "/" + port.protocol() + name));
            if (!diagnosis.type().equals("ClusterIP")) {
                rows.add(row(false, "   NodePort", nodePort(port.nodePort())));
            }
            rows.add(row(!port.answers() && broken(diagnosis, Hop.TargetPort), "  -> target port", port.targetPort()));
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
        boolean fatal =
                broken(diagnosis, Hop.Announcement) && address.paths().stream().noneMatch(BgpPath::isUp);
        Cell mark = path.isUp() ? Cell.of("") : fatal ? FAULT : Cell.of("warning", Colour.YELLOW);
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
        List<String> titles = new ArrayList<>(List.of("TO POD", "ON"));
        if (!pods.isEmpty()) {
            pods.getFirst().fromNodes().keySet().forEach(node -> titles.add("FROM " + node));
        }
        screen.section(
                Screen.heading(titles.toArray(String[]::new)),
                pods.stream().map(ReportPrinter::tries).toList());
    }

    private static List<Cell> tries(PodShare pod) {
        List<Cell> row = new ArrayList<>(Screen.row(pod.pod() + ":" + pod.port(), pod.node()));
        pod.fromNodes().values().forEach(result -> row.add(cell(result)));
        return row;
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
        for (Diagnosis.Address address : diagnosis.addresses()) {
            for (Diagnosis.PastMove move : address.moves()) {
                String from = requireNonNullElse(move.from(), "no node");
                String to = requireNonNullElse(move.to(), "no node");
                rows.add(Screen.row(move.at(), address.address(), from, to, move.why()));
            }
        }
        screen.section(Screen.heading("MOVED AT", "ADDRESS", "FROM", "TO", "BECAUSE"), rows);
    }

    void print(InstallationReport report) {
        List<String> pools = report.pools().stream()
                .map(pool -> pool.fitNodes() != null
                        ? "%s (the addresses of %d fit nodes)".formatted(pool.name(), pool.fitNodes())
                        : "%s (%d used, %d free)".formatted(pool.name(), pool.used(), pool.free()))
                .toList();
        screen.table(List.of(
                Screen.row("operator", report.operator().name().toLowerCase(Locale.ROOT)),
                Screen.row("speakers", report.speakers().size() + " running"),
                Screen.row("pools", pools.isEmpty() ? "none" : String.join(", ", pools))));
        report.problems().forEach(new ProblemPrinter(screen)::print);
        screen.section(
                Screen.heading("SERVICE", "ADDRESS", "NODE", "VERDICT"),
                report.services().stream().map(ReportPrinter::summary).toList());
        screen.line("");
        screen.line(
                report.services().isEmpty()
                        ? "There is no LoadBalancer Service."
                        : "\"fairlead explain NAME -n NAMESPACE\" gives the cure, and tries its address and pods.");
    }

    private static List<Cell> summary(Diagnosis service) {
        boolean ofNodes = service.addresses().stream().anyMatch(Diagnosis.Address::ofNode);
        String addresses = ofNodes && service.addresses().size() > MOST_IN_A_ROW
                ? service.addresses().getFirst().address() + ",+"
                        + (service.addresses().size() - 1)
                : service.addresses().stream().map(Diagnosis.Address::address).collect(joining(","));
        String nodes = service.addresses().stream()
                .map(each -> each.node() == null && !each.paths().isEmpty() ? "<by BGP>" : each.node())
                .filter(Objects::nonNull)
                .distinct()
                .collect(joining(","));
        return List.of(
                Cell.of(service.service()),
                Cell.of(service.addresses().isEmpty() ? "<pending>" : addresses),
                Cell.of(ofNodes ? "<their own>" : nodes),
                verdict(service));
    }
}
