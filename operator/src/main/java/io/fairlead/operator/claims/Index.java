package io.fairlead.operator.claims;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** Sorted values by key, with no empty entries left behind. */
public final class Index<K, V extends Comparable<V>> {
    private final Map<K, SortedSet<V>> values = new HashMap<>();

    public void set(K key, V value, boolean present) {
        SortedSet<V> ofKey = values.computeIfAbsent(key, absent -> new TreeSet<>());
        if (present) {
            ofKey.add(value);
        } else {
            ofKey.remove(value);
        }
        if (ofKey.isEmpty()) {
            values.remove(key);
        }
    }

    public Set<K> keys() {
        return Set.copyOf(values.keySet());
    }

    public SortedSet<V> get(K key) {
        return values.getOrDefault(key, Collections.emptySortedSet());
    }
}
