package io.fairlead.cli.tunnel;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Who last wrote a Service's address, as its status tells. */
public enum StatusAuthor {
    NOBODY,
    /** Another controller has removed the address that a tunnel published. */
    ERASED,
    THIS_TUNNEL,
    OTHER_TUNNEL,
    /** Some other controller has given it an address. */
    OTHER_ADDRESS,
    /** Fairlead's operator has said why it has no address. */
    OPERATOR_REFUSAL;

    /** The message is that of the AddressAssigned condition. A tunnel's names the address that it published. */
    public static StatusAuthor of(List<String> addresses, @Nullable String message, boolean assigned, String host) {
        Optional<String> signer = Optional.ofNullable(message).flatMap(Signature::read);
        if (message == null || signer.isEmpty()) {
            return !addresses.isEmpty() ? OTHER_ADDRESS : message == null ? NOBODY : OPERATOR_REFUSAL;
        }
        if (!addresses.stream()
                .allMatch(address -> message.contains(" " + address + ":") || message.contains("[" + address + "]:"))) {
            return OTHER_ADDRESS;
        }
        if (assigned && addresses.isEmpty()) {
            return ERASED;
        }
        return signer.get().equals(host) ? THIS_TUNNEL : OTHER_TUNNEL;
    }
}
