package io.fairlead.kube.cache;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WriteThroughCacheTest {
    /** A word is a UID and a version. It tells of that revision, or after a minus sign of its deletion. */
    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "the watch lags behind a write,              a1 a3 a2,     a3",
        "an answer comes after the deletion,         a1 -a2 a2,",
        "the deletion comes before any other news,   -a2 a1,",
        "a watch with a gap tells too low a version, a1 a3 -a1,",
        "an answer comes after that,                 a1 -a1 a3,",
        "a successor outlasts late news,             b5 a2 -a2,    b5",
        "a successor follows a deletion,             a1 -a1 b2,    b2",
        "late news does not weaken a deletion,       -b5 -a2 b4,"
    })
    void keepsTheLatest(String story, String news, String expected) {
        WriteThroughCache<String, String> cache = new WriteThroughCache<>();
        for (String word : news.split(" ", -1)) {
            String name = word.replace("-", "");
            Revision revision = new Revision(name.substring(0, 1), Long.parseLong(name.substring(1)));
            if (word.startsWith("-")) {
                cache.deleted("key", revision);
            } else {
                cache.put("key", revision, name);
            }
        }
        assertThat(cache.get("key").orElse(null)).as(story).isEqualTo(expected);
    }

    @Test
    void withoutUidsOnlyVersionsCount() {
        WriteThroughCache<String, String> cache = new WriteThroughCache<>();
        cache.put("key", new Revision(null, 3), "successor");
        assertThat(cache.deleted("key", new Revision(null, 2))).isEmpty();
        assertThat(cache.deleted("key", new Revision(null, 3))).contains("successor");
    }
}
