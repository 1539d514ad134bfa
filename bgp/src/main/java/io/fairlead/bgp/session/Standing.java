package io.fairlead.bgp.session;

import io.fairlead.model.addresses.Family;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a session stands.
 *
 * @param families those that it carries
 * @param routes how many the router has been sent
 * @param trouble why it last failed; null once it is established
 * @param changing whether it is up, and either waits for leave to reconnect with new settings or has only just done so
 * @param drops how often it has failed after it was established
 */
public record Standing(
        boolean established,
        Set<Family> families,
        int routes,
        @Nullable Trouble trouble,
        boolean changing,
        long drops) {}
