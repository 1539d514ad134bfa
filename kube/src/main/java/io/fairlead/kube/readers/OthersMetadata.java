package io.fairlead.kube.readers;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fairlead.api.Names;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The labels, annotations, finalizers and owners that others have put on an object of Fairlead's. */
public final class OthersMetadata {
    private OthersMetadata() {}

    /** For a kind to which Fairlead itself gives no owner. */
    public static boolean isIn(ObjectMeta stored) {
        return !stored.getFinalizers().isEmpty()
                || !stored.getOwnerReferences().isEmpty()
                || !stored.getLabels().keySet().stream().allMatch(OthersMetadata::isOwn)
                || !stored.getAnnotations().keySet().stream().allMatch(OthersMetadata::isOwn);
    }

    /** Returns the stored metadata with Fairlead's part replaced. An owner replaces those of its kind. */
    public static ObjectMeta keep(ObjectMeta stored, ObjectMeta own) {
        List<String> ownKinds =
                own.getOwnerReferences().stream().map(OwnerReference::getKind).toList();
        return stored.edit()
                .withLabels(merged(stored.getLabels(), own.getLabels()))
                .withAnnotations(merged(stored.getAnnotations(), own.getAnnotations()))
                .withOwnerReferences(Stream.concat(
                                own.getOwnerReferences().stream(),
                                stored.getOwnerReferences().stream()
                                        .filter(owner -> !ownKinds.contains(owner.getKind())))
                        .toList())
                // The server keeps its record when none is sent.
                .withManagedFields(List.of())
                .build();
    }

    private static Map<String, String> merged(Map<String, String> stored, Map<String, String> own) {
        Map<String, String> all = new TreeMap<>(stored);
        all.keySet().removeIf(OthersMetadata::isOwn);
        all.putAll(own);
        return all;
    }

    private static boolean isOwn(String key) {
        return ("." + key).contains("." + Names.GROUP + "/");
    }
}
