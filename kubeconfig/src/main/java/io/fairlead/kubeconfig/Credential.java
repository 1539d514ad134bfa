package io.fairlead.kubeconfig;

import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What proves the user's identity: an Authorization header, a certificate, both or neither. */
record Credential(@Nullable String authorization, @Nullable ClientCertificate certificate, Instant expiry) {
    static final Credential NONE = new Credential(null, null, Instant.MAX);

    boolean provesTheSameAs(Credential other) {
        return Objects.equals(authorization, other.authorization) && Objects.equals(certificate, other.certificate);
    }

    @Override
    public String toString() {
        return "a credential until " + expiry;
    }
}
