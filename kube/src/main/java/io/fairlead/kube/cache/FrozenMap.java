package io.fairlead.kube.cache;

import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An immutable map whose changed copy shares all but one shard with it, so that a large cache can hand itself out. */
public final class FrozenMap<K, V> extends AbstractMap<K, V> {
    private static final int SHARDS = 127;

    private final List<Map<K, V>> shards;

    public FrozenMap() {
        this(Collections.nCopies(SHARDS, Map.of()));
    }

    private FrozenMap(List<Map<K, V>> shards) {
        this.shards = shards;
    }

    /** Returns a copy in which the key has this value, or for null has none. */
    public FrozenMap<K, V> with(K key, @Nullable V value) {
        Map<K, V> shard = new HashMap<>(shards.get(shardOf(key)));
        shard.compute(key, (_, _) -> value);
        List<Map<K, V>> changed = new ArrayList<>(shards);
        changed.set(shardOf(key), Map.copyOf(shard));
        return new FrozenMap<>(changed);
    }

    private static int shardOf(Object key) {
        return Math.floorMod(key.hashCode(), SHARDS);
    }

    @Override
    public @Nullable V get(Object key) {
        return shards.get(shardOf(key)).get(key);
    }

    @Override
    public boolean containsKey(Object key) {
        return get(key) != null;
    }

    @Override
    public Set<Entry<K, V>> entrySet() {
        return shards.stream().flatMap(shard -> shard.entrySet().stream()).collect(Collectors.toUnmodifiableSet());
    }
}
