package io.fairlead.kubeconfig;

import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** Chooses among the ways in which a kubeconfig's user may log in, in kubectl's order. */
record UserCredentials(String name, Section cluster, Url server, Map<String, String> environment) {
    /** Tokens and certificates in files are rotated. */
    private static final Duration READ_AGAIN_AFTER = Duration.ofMinutes(1);

    Login login(Section user) {
        return new Login(fetch(user), () -> fetch(readAgain(user)));
    }

    /** A pipe cannot be read twice. */
    private Section readAgain(Section user) {
        return Files.isRegularFile(user.file())
                ? KubeconfigFiles.of(user.file()).entry("user", name).orElse(user)
                : user;
    }

    private Credential fetch(Section user) {
        ClientCertificate certificate = user.hasPem("client-certificate")
                ? new ClientCertificate(user.pem("client-certificate"), user.pem("client-key"))
                : null;
        Instant soon = Instant.now().plus(READ_AGAIN_AFTER);
        if (server.login() != null) {
            return new Credential(HttpClientUtils.basicCredentials(server.login()), certificate, soon);
        }
        if (user.has("username") && (user.has("password") || !hasToken(user))) {
            return new Credential(
                    HttpClientUtils.basicCredentials(user.text("username"), user.text("password")), certificate, soon);
        }
        if (hasToken(user)) {
            return new Credential("Bearer " + token(user), certificate, soon);
        }
        if (user.has("auth-provider")) {
            AuthProvider.Token token = new AuthProvider(name, user, environment).token();
            return new Credential(
                    "Bearer " + token.value(), certificate, token.expiry().orElse(soon));
        }
        if (user.has("exec") && certificate == null) {
            return new ExecPlugin(user.section("exec"), cluster, environment).run();
        }
        return new Credential(null, certificate, soon);
    }

    private static boolean hasToken(Section user) {
        return user.has("token") || user.has("tokenFile");
    }

    /** Given both, kubectl takes the file's if there is one. */
    private static String token(Section user) {
        if (user.has("tokenFile") && (!user.has("token") || Files.isReadable(user.path("tokenFile")))) {
            String token = user.forHeader("tokenFile", user.contentOfFile("tokenFile"));
            if (!token.isEmpty()) {
                return token;
            }
        }
        if (!user.has("token")) {
            throw user.refuse("tokenFile", "the file is empty");
        }
        return user.headerText("token");
    }
}
