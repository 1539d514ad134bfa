package io.fairlead.kube.client;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/** This machine's name, which is the same after a crash. */
public final class HostName {
    private HostName() {}

    /** DNS is the last resort, because on a laptop it is often slow or wrong. */
    public static String read() {
        String name = System.getenv("COMPUTERNAME");
        try {
            Path kernels = Path.of("/proc/sys/kernel/hostname");
            if (name == null) {
                name = Files.exists(kernels)
                        ? Files.readString(kernels)
                        : InetAddress.getLocalHost().getHostName();
            }
        } catch (IOException nameless) {
            name = System.getProperty("user.name");
        }
        return name.strip().replaceAll("[^A-Za-z0-9._-]", "_");
    }
}
