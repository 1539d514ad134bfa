package io.fairlead.cli.forward;

import io.fairlead.model.addresses.Ip;
import io.fairlead.model.text.UsageError;
import picocli.CommandLine.Option;

/** The flags of the commands that listen on this machine. */
public final class ListenOptions {
    @Option(
            names = "--address",
            paramLabel = "ADDRESS",
            description = "The address to listen on (default: 127.0.0.1). Any other opens the Service to that network.")
    private String address = "127.0.0.1";

    @Option(names = "--http", description = "Balance each request on every TCP port, as if its appProtocol were http.")
    private boolean http;

    public LocalListener read() {
        try {
            return new LocalListener(
                    Ip.parse(address.strip().equalsIgnoreCase("localhost") ? "127.0.0.1" : address), http);
        } catch (IllegalArgumentException bad) {
            throw new UsageError("Check --address: " + bad.getMessage() + ".");
        }
    }
}
