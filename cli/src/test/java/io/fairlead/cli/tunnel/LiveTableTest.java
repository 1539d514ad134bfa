package io.fairlead.cli.tunnel;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.cli.Screen;
import io.fairlead.cli.WayToPods;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class LiveTableTest {
    private static final String CLEAR = "\033\\[H\033\\[J";

    private static List<TunnelProvider.Row> rows(String trouble) {
        return List.of(new TunnelProvider.Row(
                "default/web", "127.0.0.1:8000", WayToPods.API_SERVER, true, null, trouble, null));
    }

    @Test
    void aTerminalIsRedrawnOnlyOnAChangeAndKeepsTheCauseInView() {
        StringWriter text = new StringWriter();
        LiveTable table = new LiveTable(new Screen(new PrintWriter(text), true, false));

        List.of("", "", "Skipping a: refused", "Skipping a: refused").forEach(trouble -> table.show(rows(trouble)));

        String[] frames = text.toString().split(CLEAR, -1);
        assertThat(frames).hasSize(3);
        assertThat(frames[1]).contains("SERVED", "127.0.0.1:8000").doesNotContain("Skipping", "\033");
        assertThat(frames[2]).contains("default/web: Skipping a: refused", "Ctrl-C");
    }
}
