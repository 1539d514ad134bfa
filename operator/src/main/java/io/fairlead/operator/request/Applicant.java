package io.fairlead.operator.request;

import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.cluster.facts.NodeGrant;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One version of a Service that wants addresses.
 *
 * @param needsEveryFamily false under PreferDualStack
 * @param ports such as TCP/80
 * @param localTo its pod selector under externalTrafficPolicy Local, otherwise null
 * @param assignedEarlier the addresses in its status that Fairlead itself put there
 * @param leasedEarlier those of them that came from a DHCP server
 * @param replacedAgo for those of them that are retiring, the time since another took their place
 * @param onNodes what it has of the nodes' own addresses, which are not among those of its facts
 */
public record Applicant(
        String namespace,
        String name,
        ServiceFacts facts,
        Map<String, String> annotations,
        @Nullable String loadBalancerIP,
        List<Family> families,
        boolean needsEveryFamily,
        List<String> ports,
        @Nullable String localTo,
        List<Ip> assignedEarlier,
        List<Ip> leasedEarlier,
        Map<Ip, Duration> replacedAgo,
        @Nullable NodeGrant onNodes) {
    public ClaimMember asMember(@Nullable String requestedPool, @Nullable String sharingKey, String grantedAt) {
        return new ClaimMember(namespace, name, facts.uid(), grantedAt, requestedPool, sharingKey, ports, localTo);
    }
}
