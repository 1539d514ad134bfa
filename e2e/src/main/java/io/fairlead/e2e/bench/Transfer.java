package io.fairlead.e2e.bench;

import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One large file on its way to or from nghttpd, through a proxy that sees either plain TCP or HTTP/2. */
enum Transfer {
    TCP_UPLOAD("one upload in TCP mode", Load.BULK, true),
    TCP_DOWNLOAD("one download in TCP mode", Load.BULK, false),
    HTTP2_UPLOAD("one HTTP/2 upload", Load.HTTP2_BULK, true),
    HTTP2_DOWNLOAD("one HTTP/2 download", Load.HTTP2_BULK, false);

    static final Path FILES = Lab.WORK.resolve("bulk");

    private static final Path FILE = FILES.resolve("endless");
    private static final int SECONDS = 3;
    private static final int CURL_TIMED_OUT = 28;

    final String title;
    final Load load;
    private final boolean upload;

    Transfer(String title, Load load, boolean upload) {
        this.title = title;
        this.load = load;
        this.upload = upload;
    }

    /** The file is sparse, and too large for any transfer to finish. */
    static void makeFile() {
        Io.run(() -> {
            try (var file = new RandomAccessFile(FILE.toFile(), "rw")) {
                file.setLength(100L << 30);
            }
        });
    }

    /** Returns the mean over a connection's first seconds, its slow start included. */
    double megabytesPerSecond(Host from, String hostAndPort) {
        List<String> curl = new ArrayList<>(List.of("curl", "-sf", "--http2-prior-knowledge", "-o", "/dev/null"));
        curl.addAll(List.of("-m" + SECONDS, "-w", upload ? "%{size_upload}" : "%{size_download}"));
        if (upload) {
            curl.addAll(List.of("-T", FILE.toString()));
        }
        curl.add("http://" + hostAndPort + "/" + FILE.getFileName());
        Host.Result result = from.attempt(curl.toArray(String[]::new));
        if (result.exitCode() != CURL_TIMED_OUT || result.output().equals("0")) {
            throw new IllegalStateException("%s failed: %s".formatted(title, result));
        }
        return Long.parseLong(result.output()) / 1e6 / SECONDS;
    }
}
