package io.fairlead.cli.tunnel;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.cli.Screen;
import io.fairlead.cli.Screen.Cell;
import io.fairlead.cli.Screen.Colour;
import io.fairlead.cli.WayToPods;
import io.fairlead.proxy.schedule.PodReport;
import io.fairlead.proxy.schedule.ServiceReport;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Redraws the tunnel's table on a terminal. Elsewhere it prints a new one when more than the counters has changed. */
final class LiveTable {
    private final Screen screen;
    private List<List<Cell>> shown = List.of();
    private List<String> remarksShown = List.of();

    LiveTable(Screen screen) {
        this.screen = screen;
    }

    void show(List<TunnelProvider.Row> rows) {
        List<List<Cell>> table = new ArrayList<>();
        table.add(withCounters(
                Screen.heading("SERVICE", "LOCAL", "VIA", "BACKENDS", "STATUS"), Screen.heading("OPEN", "SERVED")));
        rows.forEach(row -> table.add(cells(row)));
        List<String> remarks = rows.stream()
                .filter(row -> row.refusal() != null || !row.trouble().isEmpty())
                .map(row -> row.service() + ": "
                        + (row.refusal() == null ? row.trouble() : row.refusal().message()))
                .toList();
        if (table.equals(shown) && remarks.equals(remarksShown)) {
            return;
        }
        shown = table;
        remarksShown = remarks;
        screen.startOver();
        if (rows.isEmpty()) {
            screen.line("Waiting for a LoadBalancer Service of class " + Names.TUNNEL_CLASS + ", or of none.");
        } else {
            screen.table(table);
        }
        remarks.forEach(remark -> screen.paragraph("", remark));
        if (screen.isTerminal()) {
            screen.line("");
            screen.line("Ctrl-C stops the tunnel and clears what it published.");
        }
    }

    private List<Cell> cells(TunnelProvider.Row row) {
        ServiceReport traffic = row.traffic();
        List<PodReport> backends = traffic == null ? List.of() : traffic.pods();
        Finding refusal = row.refusal();
        Cell none = Cell.of("-");
        return withCounters(
                List.of(
                        Cell.of(row.service()),
                        refusal == null ? Cell.of(row.local()) : none,
                        Cell.of(row.way().toString()),
                        refusal == null ? inUse(backends, row.way()) : none,
                        refusal != null
                                ? Cell.of(refusal.reason(), Colour.RED)
                                : row.published() ? Cell.of("published", Colour.GREEN) : Cell.of("local only")),
                List.of(
                        Cell.of(String.valueOf(traffic == null ? 0 : traffic.open())),
                        Cell.of(String.valueOf(
                                backends.stream().mapToLong(PodReport::served).sum()))));
    }

    private static Cell inUse(List<PodReport> backends, WayToPods way) {
        long up = backends.stream().filter(PodReport::reachable).count();
        return Cell.of(
                "%d/%d %s".formatted(up, backends.size(), way == WayToPods.NODE_PORTS ? "nodes" : "pods"),
                up == 0 || up < backends.size() ? Colour.YELLOW : Colour.PLAIN);
    }

    private List<Cell> withCounters(List<Cell> steady, List<Cell> counters) {
        return screen.isTerminal()
                ? Stream.concat(steady.stream(), counters.stream()).toList()
                : steady;
    }
}
