package io.fairlead.cluster.facts;

import io.fairlead.model.addresses.Ip;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What a Service's status says that it has of the nodes' own addresses.
 *
 * @param ports those that it has been given, each with the time since when
 * @param shown the addresses in its status
 */
public record NodeGrant(String pool, Map<String, Instant> ports, List<Ip> shown) {}
