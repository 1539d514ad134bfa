package io.fairlead.cli;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.api.model.NamedExtension;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import io.fabric8.kubernetes.client.utils.Serialization;
import io.fairlead.api.Text;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** fabric8's reading of the kubeconfig, corrected where it would reach another cluster or user than kubectl. */
final class Kubeconfig {
    /** To read extensions, which nothing here uses, fabric8 would load the class of every kind. */
    private abstract static class PlainExtension {
        @JsonDeserialize
        @SuppressWarnings("UnusedMethod") // Jackson reads its annotation.
        abstract void setExtension(Object extension);
    }

    private Kubeconfig() {}

    @SuppressWarnings("deprecation") // There is no other way to the mapper that reads kubeconfigs.
    static Config read(@Nullable String context) {
        Serialization.jsonMapper().addMixIn(NamedExtension.class, PlainExtension.class);
        Config config = Config.autoConfigure(context);
        // fabric8 would go on with the current context.
        if (context != null && config.getContexts().stream().noneMatch(each -> context.equals(each.getName()))) {
            throw new UserError("The kubeconfig has no context %s. \"kubectl config get-contexts\" lists them."
                    .formatted(Text.quote(context)));
        }
        NamedContext current = config.getCurrentContext();
        File file = KubeConfigUtils.getFileWithNamedAuthInfo(current);
        if (file != null) {
            KubeConfigUtils.parseConfig(file).getUsers().stream()
                    .filter(user -> user.getName().equals(current.getContext().getUser()))
                    .findFirst()
                    .ifPresent(user -> addWhatFabric8LeavesOut(user.getUser(), file.toPath(), config));
        }
        return config;
    }

    private static void addWhatFabric8LeavesOut(AuthInfo user, Path kubeconfig, Config config) {
        if (user.getAs() != null) {
            config.setImpersonateUsername(user.getAs());
            config.setImpersonateGroups(user.getAsGroups().toArray(String[]::new));
        }
        if (user.getTokenFile() != null) {
            Path tokenFile = kubeconfig.resolveSibling(user.getTokenFile());
            // Now for the sake of a clear message, and then for each request, since such tokens are rotated.
            var _ = token(tokenFile);
            config.setOauthTokenProvider(() -> token(tokenFile));
        }
    }

    private static String token(Path file) {
        try {
            return Files.readString(file).strip();
        } catch (IOException unreadable) {
            throw new UserError("Cannot read the kubeconfig's tokenFile " + Text.quote(file.toString()) + ".");
        }
    }
}
