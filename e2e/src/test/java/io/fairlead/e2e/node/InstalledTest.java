package io.fairlead.e2e.node;

import org.junit.jupiter.api.BeforeEach;

/** A test that starts with the chart installed. */
abstract class InstalledTest extends NodeTest {
    @BeforeEach
    void install() {
        ensureInstalled();
    }
}
