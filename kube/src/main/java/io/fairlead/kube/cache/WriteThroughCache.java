package io.fairlead.kube.cache;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps the latest that is known of each object, whether a watch told it or the answer to a write. The two overtake each
 * other, so an older version never replaces a newer one, and a late answer does not bring a deleted object back.
 */
public final class WriteThroughCache<K, V> {
    private static final int REMEMBERED_DELETIONS = 1024;

    private record Entry<V>(Revision revision, V value) {}

    private final Map<K, Entry<V>> entries = new HashMap<>();
    private final LinkedHashMap<K, Revision> deletions = new LinkedHashMap<>();

    /** Returns false, and changes nothing, if this revision is no news. */
    public synchronized boolean put(K key, Revision revision, V value) {
        Revision deleted = deletions.get(key);
        if (revision.version() <= version(key) || (deleted != null && revision.endsWith(deleted))) {
            return false;
        }
        entries.put(key, new Entry<>(revision, value));
        return true;
    }

    /** Takes the news of a deletion, and returns what it removed. A successor under the same key stays. */
    public synchronized Optional<V> deleted(K key, Revision last) {
        deletions.merge(key, last, (earlier, _) -> earlier.version() > last.version() ? earlier : last);
        if (deletions.size() > REMEMBERED_DELETIONS) {
            deletions.pollFirstEntry();
        }
        Entry<V> known = entries.get(key);
        if (known == null || !known.revision.endsWith(last)) {
            return Optional.empty();
        }
        entries.remove(key);
        return Optional.of(known.value);
    }

    public synchronized Optional<V> get(K key) {
        return Optional.ofNullable(entries.get(key)).map(Entry::value);
    }

    /** Returns 0 for an object that is not there. */
    public synchronized long version(K key) {
        Entry<V> known = entries.get(key);
        return known == null ? 0 : known.revision.version();
    }

    public synchronized List<K> keys() {
        return List.copyOf(entries.keySet());
    }

    public synchronized List<V> values() {
        return entries.values().stream().map(Entry::value).toList();
    }
}
