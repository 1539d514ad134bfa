package io.fairlead.operator.request;

import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.claims.Notice;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** When two Services may have the same address. */
public final class Sharing {
    private Sharing() {}

    public static Optional<Refusal> obstacle(Claim claim, ClaimMember joining) {
        return claim.othersThan(joining.uid()).stream()
                .flatMap(other -> Stream.ofNullable(obstacle(claim.address(), other, joining)))
                .findFirst();
    }

    private static @Nullable Refusal obstacle(Ip address, ClaimMember other, ClaimMember joining) {
        if (joining.sharingKey() == null || !joining.sharingKey().equals(other.sharingKey())) {
            return inUse(address, other.key());
        }
        List<String> common =
                joining.ports().stream().filter(other.ports()::contains).toList();
        if (!common.isEmpty()) {
            return new Refusal(
                    Reason.PortConflict,
                    "Service %s already uses %s on %s. Change the port, or ask for another address."
                            .formatted(other.key(), common.getFirst(), address));
        }
        if (!Objects.equals(joining.localTo(), other.localTo())) {
            return new Refusal(
                    Reason.TrafficPolicyConflict,
                    "%s cannot be shared with Service %s. Give both externalTrafficPolicy Cluster, or both Local with the same namespace and selector."
                            .formatted(address, other.key()));
        }
        return null;
    }

    public static Refusal inUse(Ip address, String service) {
        return new Refusal(
                Reason.AddressInUse,
                "%s belongs to Service %s. Ask for another address, or give both Services the same %s."
                        .formatted(address, service, Names.SHARING_KEY));
    }

    /** The first owner keeps the address in any clash, and those that joined it yield. */
    public static boolean isFirstOwner(Claim claim, ClaimMember member) {
        return claim.spec().services().stream()
                .limit(1)
                .anyMatch(first -> first.uid().equals(member.uid()));
    }

    /** Tells both sides of each join, and a Service that has to yield why it does. */
    public static List<Notice> news(ServiceFacts service, List<Claim> claims, List<Ip> kept, Ledger ledger) {
        List<Notice> news = new ArrayList<>();
        for (Claim claim : claims) {
            if (!service.addresses().contains(claim.address())) {
                ClaimMember joined = claim.member(service.uid()).orElseThrow();
                List<ClaimMember> members = claim.spec().services();
                for (ClaimMember other : members.subList(0, members.indexOf(joined))) {
                    String message = "Service %s now shares %s with Service %s, which had it first."
                            .formatted(joined.key(), claim.address(), other.key());
                    Stream.of(joined, other)
                            .forEach(each -> news.add(new Notice(each, false, "AddressShared", message)));
                }
            }
        }
        for (Ip address : service.addresses()) {
            Claim claim = kept.contains(address) ? null : ledger.claim(address).orElse(null);
            ClaimMember recorded =
                    claim == null ? null : claim.member(service.uid()).orElse(null);
            if (claim != null && recorded != null) {
                obstacle(claim, recorded)
                        .map(why -> "It had to give up %s: %s".formatted(address, why.message()))
                        .ifPresent(message -> news.add(new Notice(recorded, true, "AddressYielded", message)));
            }
        }
        return news;
    }
}
