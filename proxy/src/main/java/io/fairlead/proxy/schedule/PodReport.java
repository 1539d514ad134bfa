package io.fairlead.proxy.schedule;

/**
 * One pod's part in a Service. The counts are of connections, flows or requests, as the port's protocol has it.
 *
 * @param reachable false while any of its ports is being skipped
 */
public record PodReport(String pod, String node, boolean reachable, int active, long served, long failedConnects) {}
