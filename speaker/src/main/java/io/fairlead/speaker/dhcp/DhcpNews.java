package io.fairlead.speaker.dhcp;

import io.fairlead.model.addresses.Ip;
import java.util.Map;

/**
 * What a node has found out about its leases.
 *
 * @param holds for every address that a lease has or last had, whether it may be used
 * @param reports by the lease's name, for those of which there may be news
 */
public record DhcpNews(Map<Ip, Boolean> holds, Map<String, DhcpLeaseReport> reports) {}
