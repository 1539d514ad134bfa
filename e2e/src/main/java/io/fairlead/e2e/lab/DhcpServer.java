package io.fairlead.e2e.lab;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A machine on the LAN that runs one of Debian's DHCP servers. */
public final class DhcpServer implements AutoCloseable {
    public enum Make {
        DNSMASQ,
        KEA,
        ISC
    }

    public final Host host;
    private final Lab lab;
    private final Make make;
    private final Path folder;
    private final Map<Mac, Ip> reservations = new HashMap<>();
    private AddressRange range = AddressRange.parse("198.18.5.10-198.18.5.200");
    private int leaseSeconds = 3600;
    private int renewSeconds = 1800;
    private String iscStatements = "";
    private @Nullable Daemon daemon;

    /** The number is the last part of its address. It answers nothing until it is started. */
    public DhcpServer(Lab lab, Make make, int number) {
        this.lab = lab;
        this.make = make;
        host = lab.lan.addHost("dhcp" + number, number);
        folder = Io.get(() -> Files.createDirectories(Lab.WORK.resolve(host.name())));
        // The nodes remember the MAC of the last test's server.
        host.run("ip", "link", "set", "eth0", "address", "02:00:00:00:00:" + number);
    }

    public DhcpServer range(String addresses) {
        range = AddressRange.parse(addresses);
        return this;
    }

    /** Rebinding comes at twice the time of renewal. dnsmasq gives no lease under two minutes. */
    public DhcpServer times(int renew, int lease) {
        renewSeconds = renew;
        leaseSeconds = lease;
        return this;
    }

    /** Further statements for ISC dhcpd, in place of the last. */
    public DhcpServer iscStatements(String statements) {
        iscStatements = statements;
        return this;
    }

    public DhcpServer reserve(Mac client, Ip address) {
        reservations.put(client, address);
        return this;
    }

    /** Starts it with its present settings, stopping it first if it runs. Returns once it listens. */
    public DhcpServer start(String... dnsmasqFlags) {
        stop();
        Path settings = folder.resolve("settings");
        Io.run(() -> Files.writeString(settings, settings(String.join("\n", dnsmasqFlags))));
        host.run("touch", leases().toString());
        String name = make.name().toLowerCase(Locale.ROOT) + "-" + host.name();
        daemon = switch (make) {
            case DNSMASQ ->
                host.start(name, Map.of(), List.of("dnsmasq", "--no-daemon", "--conf-file=" + settings))
                        .awaitLog("DHCP, IP range");
            case KEA ->
                host.start(
                                name,
                                Map.of(
                                        "KEA_PIDFILE_DIR",
                                        folder.toString(),
                                        "KEA_LOCKFILE_DIR",
                                        folder.toString(),
                                        "KEA_DHCP_DATA_DIR",
                                        folder.toString()),
                                List.of("kea-dhcp4", "-c", settings.toString()))
                        .awaitLog("DHCP4_STARTED");
            case ISC ->
                host.start(
                                name,
                                Map.of(),
                                List.of(
                                        "dhcpd",
                                        "-4",
                                        "-d",
                                        "--no-pid",
                                        "-cf",
                                        settings.toString(),
                                        "-lf",
                                        leases().toString(),
                                        "eth0"))
                        .awaitLog("Server starting service");
        };
        return this;
    }

    private String settings(String dnsmasqFlags) {
        int rebindSeconds = Math.min(2 * renewSeconds, leaseSeconds * 7 / 8);
        return switch (make) {
            case DNSMASQ ->
                """
                no-resolv
                no-hosts
                domain=lan
                dhcp-leasefile=%s
                dhcp-range=%s,%s,%d
                dhcp-option=58,%d
                dhcp-option=59,%d
                %s
                %s
                """.formatted(
                                leases(),
                                range.first(),
                                range.last(),
                                leaseSeconds,
                                renewSeconds,
                                rebindSeconds,
                                reserved("dhcp-host=%s,%s", "\n"),
                                dnsmasqFlags);
            case KEA ->
                """
                {"Dhcp4": {
                  "interfaces-config": {"interfaces": ["eth0"]},
                  "lease-database": {"type": "memfile", "name": "%s", "lfc-interval": 0},
                  "valid-lifetime": %d, "renew-timer": %d, "rebind-timer": %d,
                  "subnet4": [{"id": 1, "subnet": "198.18.0.0/16", "pools": [{"pool": "%s - %s"}], "reservations": [%s]}],
                  "loggers": [{"name": "kea-dhcp4", "severity": "INFO", "output_options": [{"output": "stdout"}]}]
                }}
                """.formatted(
                                leases(),
                                leaseSeconds,
                                renewSeconds,
                                rebindSeconds,
                                range.first(),
                                range.last(),
                                reserved("{\"hw-address\": \"%s\", \"ip-address\": \"%s\"}", ", "));
            case ISC ->
                """
                authoritative;
                %7$s
                min-lease-time %1$d; default-lease-time %1$d; max-lease-time %1$d;
                option dhcp-renewal-time %2$d;
                option dhcp-rebinding-time %3$d;
                subnet 198.18.0.0 netmask 255.255.0.0 { range %4$s %5$s; }
                %6$s
                """.formatted(
                                leaseSeconds,
                                renewSeconds,
                                rebindSeconds,
                                range.first(),
                                range.last(),
                                reserved("host h%2$s { hardware ethernet %1$s; fixed-address %2$s; }", "\n"),
                                iscStatements);
        };
    }

    private String reserved(String format, String separator) {
        return reservations.entrySet().stream()
                .map(each -> format.formatted(each.getKey(), each.getValue()))
                .collect(joining(separator));
    }

    private Path leases() {
        return folder.resolve("leases");
    }

    /** dnsmasq's has a line for each lease that it holds. */
    public String leaseFile() {
        return Io.get(() -> Files.readString(leases()));
    }

    /** What it has logged since its last start. */
    public String log() {
        return requireNonNull(daemon).log();
    }

    public void stop() {
        Optional.ofNullable(daemon).ifPresent(Daemon::stop);
    }

    public void forgetLeases() {
        stop();
        Io.run(() -> Files.delete(leases()));
    }

    @Override
    public void close() {
        stop();
        lab.lan.remove(host);
        Host.CONTROL.run("rm", "-rf", folder.toString());
    }
}
