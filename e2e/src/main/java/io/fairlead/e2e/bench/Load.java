package io.fairlead.e2e.bench;

import io.fairlead.e2e.lab.Host;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A kind of traffic to compare proxies by. Each has a port of its own on the Service and on HAProxy. */
enum Load {
    TCP("TCP mode", 9100, "tcp", 9000, ""),
    HTTP1("HTTP/1.1", 9101, "http", 9000, ""),
    HTTP2("HTTP/2", 9102, "http", 9010, " proto h2"),
    CONNECTIONS("a new connection for each request", 9103, "tcp", 9000, ""),
    BULK("downloads of 1 MB", 9104, "tcp", 9020, ""),
    HTTP2_BULK("HTTP/2 downloads of 1 MB", 9105, "http", 9020, " proto h2");

    static final int SECONDS = 2;

    /** @param p99Ms NaN where the tool gives none */
    record Result(double perSecond, double p99Ms) {}

    final String title;
    final int port;
    final String haproxyMode;
    final int podPort;
    final String haproxyProtocol;

    Load(String title, int port, String haproxyMode, int podPort, String haproxyProtocol) {
        this.title = title;
        this.port = port;
        this.haproxyMode = haproxyMode;
        this.podPort = podPort;
        this.haproxyProtocol = haproxyProtocol;
    }

    Result send(Host from, String url) {
        return switch (this) {
            case TCP, HTTP1 -> wrk(from, url, "keep-alive");
            case CONNECTIONS -> wrk(from, url, "close");
            case HTTP2 -> h2load(from, url, 8);
            case BULK, HTTP2_BULK -> h2load(from, url + "/megabyte", 1);
        };
    }

    private static Result wrk(Host from, String url, String connection) {
        String report =
                from.run("wrk", "-t1", "-c64", "-d" + SECONDS + "s", "--latency", "-HConnection: " + connection, url);
        Matcher figures = read(
                "(?s)99%\\s+([0-9.]+)(us|ms|s).*Requests/sec:\\s+([0-9.]+)",
                report, !report.contains("Socket errors") && !report.contains("Non-2xx"));
        double toMs = switch (figures.group(2)) {
            case "us" -> 0.001;
            case "ms" -> 1;
            default -> 1000;
        };
        return new Result(Double.parseDouble(figures.group(3)), Double.parseDouble(figures.group(1)) * toMs);
    }

    private static Result h2load(Host from, String url, int streams) {
        String report = from.run("h2load", "-c8", "-m" + streams, "-D" + SECONDS, url);
        Matcher figures = read("([0-9.]+) req/s", report, report.contains(" 0 failed, 0 errored"));
        return new Result(Double.parseDouble(figures.group(1)), Double.NaN);
    }

    private static Matcher read(String pattern, String report, boolean allServed) {
        Matcher figures = Pattern.compile(pattern).matcher(report);
        if (!figures.find() || !allServed) {
            throw new IllegalStateException("Not every request was served:\n" + report);
        }
        return figures;
    }
}
