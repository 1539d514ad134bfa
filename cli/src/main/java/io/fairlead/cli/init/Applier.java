package io.fairlead.cli.init;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.kube.readers.Json;
import io.fairlead.model.text.Text;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Creates a draft's resources. One that exists is left as it is, whoever made it.
 *
 * @param overwrite whether its spec is replaced instead
 */
record Applier(KubernetesClient client, boolean overwrite, Consumer<String> tell, Consumer<String> complain) {
    /** The operator writes an object's status whenever a session comes or goes, and that makes what was read stale. */
    private static final int TRIES = 10;

    /**
     * Returns whether the cluster now has all of it. Advertisements go first, because a pool without its advertisement is
     * announced from every node.
     */
    boolean apply(Draft draft) {
        List<HasMetadata> refused =
                draft.settings().stream().filter(each -> !apply(each)).toList();
        boolean complete = refused.isEmpty();
        for (IPAddressPool pool : draft.pools()) {
            if (refused.stream().anyMatch(each -> Draft.selects(each, pool))) {
                complain.accept(
                        Resources.title(pool) + " was not applied, because an advertisement that limits it was not.");
            } else {
                complete &= apply(pool);
            }
        }
        return complete;
    }

    private boolean apply(HasMetadata wanted) {
        return apply(wanted, TRIES);
    }

    private boolean apply(HasMetadata wanted, int triesLeft) {
        String title = Resources.title(wanted);
        try {
            HasMetadata stored = client.resource(wanted).get();
            if (stored == null) {
                client.resource(wanted).create();
                tell.accept("Applied " + title + ".");
                return true;
            }
            List<String> differences = differences(withDefaults(wanted), stored);
            String fields = String.join(", ", differences);
            if (differences.isEmpty()) {
                tell.accept(title + " is there already.");
            } else if (overwrite) {
                replace(stored, wanted);
                tell.accept("Changed %s of %s.".formatted(fields, title));
            } else {
                complain.accept(
                        "%s exists with other settings (%s), and was left as it is. Add --overwrite to replace them."
                                .formatted(title, fields));
            }
            return differences.isEmpty() || overwrite;
        } catch (KubernetesClientException failure) {
            if (failure.getCode() == 409 && triesLeft > 1) {
                return apply(wanted, triesLeft - 1);
            }
            switch (failure.getCode()) {
                case 409 -> complain.accept(title + " was written by someone else just now. Run the command again.");
                case 400, 422 -> complain.accept(title + " was refused: " + Text.cause(failure));
                default -> throw failure;
            }
            return false;
        }
    }

    /** As the API server would store it. Even a dry run needs a name that is free. */
    private HasMetadata withDefaults(HasMetadata wanted) {
        HasMetadata trial = client.getKubernetesSerialization().clone(wanted);
        trial.getMetadata().setName(null);
        trial.getMetadata().setGenerateName("trial-");
        return client.resource(trial).dryRun().create();
    }

    /** Labels that only the stored one has are its user's, and no difference. */
    private static List<String> differences(HasMetadata wanted, HasMetadata stored) {
        JsonNode one = specOf(wanted);
        JsonNode other = specOf(stored);
        Set<String> fields = new LinkedHashSet<>();
        List.of(one, other).forEach(spec -> spec.fieldNames().forEachRemaining(fields::add));
        fields.removeIf(field -> one.path(field).equals(other.path(field)));
        Map<String, String> labels = stored.getMetadata().getLabels();
        if (!labels.entrySet().containsAll(wanted.getMetadata().getLabels().entrySet())) {
            fields.add("labels");
        }
        return List.copyOf(fields);
    }

    private static JsonNode specOf(HasMetadata resource) {
        return Json.MAPPER.valueToTree(resource).path("spec");
    }

    private void replace(HasMetadata stored, HasMetadata wanted) {
        stored.getMetadata().getLabels().putAll(wanted.getMetadata().getLabels());
        ObjectNode changed = Json.MAPPER.valueToTree(stored);
        changed.set("spec", specOf(wanted));
        client.resource(Json.as(changed, stored.getClass())).update();
    }
}
