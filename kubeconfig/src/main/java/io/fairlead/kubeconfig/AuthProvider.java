package io.fairlead.kubeconfig;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.AuthProviderConfig;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.utils.OpenIDConnectionUtils;
import io.fairlead.model.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.slf4j.LoggerFactory;

/** The token of an {@code auth-provider}. Only that of {@code oidc}, the one that kubectl still has, can be renewed. */
record AuthProvider(String userName, Section user, Map<String, String> environment) {
    private static final Duration RENEW_EARLY = Duration.ofSeconds(10);

    record Token(String value) {
        /** Empty unless it is a JWT that has one. */
        Optional<Instant> expiry() {
            String[] parts = value.split("\\.", -1);
            try {
                long seconds = parts.length == 3
                        ? new ObjectMapper()
                                .readTree(Base64.getUrlDecoder().decode(parts[1]))
                                .path("exp")
                                .asLong()
                        : 0;
                return seconds <= 0
                        ? Optional.empty()
                        : Optional.of(Instant.EPOCH
                                .plusSeconds(Math.min(seconds, Instant.MAX.getEpochSecond()))
                                .minus(RENEW_EARLY));
            } catch (IOException | IllegalArgumentException notAJwt) {
                return Optional.empty();
            }
        }
    }

    Token token() {
        Section provider = user.section("auth-provider");
        Section settings = provider.section("config");
        if (provider.text("name").equalsIgnoreCase("oidc")) {
            Token token = new Token(settings.headerText("id-token"));
            boolean fresh = token.expiry().filter(Instant.now()::isBefore).isPresent();
            return fresh || (settings.has("id-token") && !settings.has("refresh-token")) ? token : renew(settings);
        }
        String stored = settings.has("access-token") ? "access-token" : "id-token";
        if (!settings.has(stored)) {
            throw provider.refuse("name", "only oidc is supported. Use the provider's exec plugin");
        }
        return new Token(settings.headerText(stored));
    }

    private Token renew(Section settings) {
        if (!settings.has("refresh-token")) {
            throw settings.refuse("id-token", "it is missing, and there is no refresh-token");
        }
        Url issuer = Url.parse(settings.text("idp-issuer-url"))
                .orElseThrow(() -> settings.refuse("idp-issuer-url", "it is not a URL"));
        Map<String, String> request = new HashMap<>();
        List.of("idp-issuer-url", "client-id", "client-secret", "refresh-token")
                .forEach(field -> request.put(field, settings.text(field)));
        // fabric8 fails without this, though the trust that counts is the transport's.
        request.put("idp-certificate-authority-data", "");
        ClientFactory clients = new ClientFactory(
                new ServerTls(ServerTls.trust(settings, "idp-certificate-authority", environment), null),
                OutboundProxy.fromEnvironment(issuer, environment),
                Login.fixed(Credential.NONE),
                Impersonation.NONE,
                (_, listener) -> listener);
        // fabric8 hands the new tokens back in here.
        Map<String, String> renewed = new HashMap<>();
        Config receiver = Config.empty();
        receiver.setAuthProvider(new AuthProviderConfig(renewed, "oidc"));
        try {
            OpenIDConnectionUtils.resolveOIDCTokenFromAuthConfig(receiver, request, clients.newBuilder())
                    .orTimeout(30, SECONDS)
                    .join();
        } catch (CompletionException | IllegalArgumentException failure) {
            throw settings.refuse("idp-issuer-url", "%s cannot be reached (%s)".formatted(issuer, Text.cause(failure)));
        }
        renewed.values().removeIf(token -> token == null || token.isEmpty());
        String idToken = renewed.get("id-token");
        if (idToken == null) {
            throw settings.refuse("refresh-token", issuer + " gave no id-token for it. Log in again");
        }
        save(renewed);
        return new Token(settings.forHeader("id-token", idToken));
    }

    /** As kubectl does, because a refresh token may work only once. */
    @SuppressWarnings("unchecked") // The parser's maps take any key and value.
    private void save(Map<String, String> tokens) {
        if (!Files.isRegularFile(user.file())) {
            return;
        }
        KubeconfigFiles latest = KubeconfigFiles.of(user.file());
        latest.entry("user", userName)
                .map(entry -> entry.section("auth-provider").section("config"))
                .filter(settings -> settings.has("refresh-token"))
                .ifPresent(settings -> ((Map<Object, Object>) settings.fields()).putAll(tokens));
        try {
            Files.writeString(
                    user.file(), Documents.yaml(latest.files().getFirst().fields()));
        } catch (IOException readOnly) {
            LoggerFactory.getLogger(AuthProvider.class)
                    .warn(
                            "The renewed tokens cannot be saved in {}.",
                            Text.quote(user.file().toString()));
        }
    }
}
