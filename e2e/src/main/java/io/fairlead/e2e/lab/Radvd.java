package io.fairlead.e2e.lab;

import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A router that advertises IPv6 prefixes within 2001:db8::/32. One that it stops advertising runs out in seconds. */
public final class Radvd implements AutoCloseable {
    private final Lab lab;
    private final Host host;
    private @Nullable Daemon daemon;

    public Radvd(Lab lab) {
        this.lab = lab;
        host = lab.lan.addHost("radvd", 70);
        acceptAdvertisements(2);
    }

    private Stream<Host> listeners() {
        return Stream.concat(lab.nodes.stream(), Stream.of(lab.client));
    }

    private void acceptAdvertisements(int setting) {
        listeners().forEach(each -> each.sh("echo %d > /proc/sys/net/ipv6/conf/eth0/accept_ra".formatted(setting)));
    }

    public void advertise(String preferred, String... deprecated) {
        String prefix = "prefix %s { AdvValidLifetime 10; AdvPreferredLifetime %d; };";
        start(prefix.formatted(preferred, 9)
                + Stream.of(deprecated).map(each -> prefix.formatted(each, 0)).collect(joining(" ")));
    }

    /** As on a LAN whose addresses come from DHCPv6. The nodes keep the prefix for an hour. */
    public void advertiseOnLinkOnly(String prefix) {
        start("prefix %s { AdvAutonomous off; AdvValidLifetime 3600; AdvPreferredLifetime 3600; };".formatted(prefix));
    }

    private void start(String prefixes) {
        stop();
        Path settings = Io.get(() -> Files.writeString(
                Lab.WORK.resolve("radvd.conf"),
                "interface eth0 { AdvSendAdvert on; MinRtrAdvInterval 3; MaxRtrAdvInterval 4; AdvDefaultLifetime 0; %s };\n"
                        .formatted(prefixes)));
        daemon = host.start(
                "radvd",
                Map.of(),
                List.of(
                        "radvd",
                        "--nodaemon",
                        "--logmethod=stderr",
                        "--config=" + settings,
                        "--pidfile=" + settings + ".pid"));
    }

    public void stop() {
        Optional.ofNullable(daemon).ifPresent(Daemon::stop);
    }

    @Override
    public void close() {
        stop();
        lab.lan.remove(host);
        acceptAdvertisements(0);
        listeners()
                .forEach(each -> each.sh("ip -6 address flush to 2001:db8::/32; ip -6 route flush root 2001:db8::/32"));
    }
}
