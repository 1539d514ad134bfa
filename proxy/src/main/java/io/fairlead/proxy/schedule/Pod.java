package io.fairlead.proxy.schedule;

/** The counts for one pod, over all its ports and families. The scheduler's lock guards them. */
final class Pod {
    final String name;
    final String node;
    int active;
    long picked;
    long failedConnects;

    Pod(String name, String node) {
        this.name = name;
        this.node = node;
    }
}
