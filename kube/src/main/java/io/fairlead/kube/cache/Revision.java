package io.fairlead.kube.cache;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import org.jspecify.annotations.Nullable;

/**
 * One state of an object on the API server.
 *
 * @param uid null if the caller does not keep it
 * @param version the resourceVersion
 */
public record Revision(@Nullable String uid, long version) {
    public static Revision of(HasMetadata object) {
        ObjectMeta meta = object.getMetadata();
        return new Revision(meta.getUid(), Long.parseLong(meta.getResourceVersion()));
    }

    /** Whether the deletion of {@code last} is the end of this too. A watch that had a gap tells too low a version. */
    boolean endsWith(Revision last) {
        return version <= last.version || (uid != null && uid.equals(last.uid));
    }
}
