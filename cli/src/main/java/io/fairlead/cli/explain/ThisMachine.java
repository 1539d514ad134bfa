package io.fairlead.cli.explain;

import io.fairlead.cli.diagnosis.Evidence;
import io.fairlead.cli.diagnosis.ServiceView;
import io.fairlead.kube.client.HostName;
import io.fairlead.model.addresses.Ip;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketException;
import java.util.List;

/** What the machine that asks has to do with a Service. */
final class ThisMachine {
    private static final int PATIENCE_MS = 1_000;

    private final String name = HostName.read();
    private final List<Ip> addresses = addresses();

    Evidence.Asker asking(ServiceView service) {
        boolean signed = service.tunnelHost().filter(name::equals).isPresent();
        return new Evidence.Asker(name, addresses, signed && isDeaf(service));
    }

    private static boolean isDeaf(ServiceView service) {
        return service.addresses().stream()
                .flatMap(address -> Ip.tryParse(address).stream())
                .anyMatch(address -> service.ports().stream()
                        .filter(port -> port.facts().protocol().equals("TCP"))
                        .limit(1)
                        .anyMatch(port -> !answers(address, port.facts().port())));
    }

    private static boolean answers(Ip address, int port) {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(address.toInetAddress(), port), PATIENCE_MS);
            return true;
        } catch (IOException refused) {
            return false;
        }
    }

    private static List<Ip> addresses() {
        try {
            return NetworkInterface.networkInterfaces()
                    .flatMap(NetworkInterface::inetAddresses)
                    .filter(address -> !address.isLoopbackAddress() && !address.isLinkLocalAddress())
                    .map(address -> Ip.of(address.getAddress()))
                    .toList();
        } catch (SocketException unknown) {
            return List.of();
        }
    }
}
