package io.fairlead.speaker.dhcp;

import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.speaker.l2.Assignment;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Passes claims on to the speaker, but for those whose DHCP lease does not hold. */
public final class LeaseGate implements Sink {
    private final String node;
    private final Sink speaker;
    private final Consumer<Ip> changed;
    private final Map<Ip, Assignment> claims = new ConcurrentHashMap<>();
    private volatile Set<Ip> withheld = Set.of();

    LeaseGate(String node, Sink speaker, Consumer<Ip> changed) {
        this.node = node;
        this.speaker = speaker;
        this.changed = changed;
    }

    @Nullable
    Assignment claim(Ip address) {
        return claims.get(address);
    }

    public Set<Ip> withheld() {
        return withheld;
    }

    public synchronized void withhold(Set<Ip> addresses) {
        Set<Ip> before = withheld;
        withheld = addresses;
        addresses.stream().filter(address -> !before.contains(address)).forEach(speaker::unassign);
        before.stream()
                .filter(address -> !addresses.contains(address))
                .flatMap(address -> Stream.ofNullable(claims.get(address)))
                .forEach(speaker::assign);
    }

    @Override
    public synchronized void assign(Assignment assignment) {
        claims.compute(assignment.address(), (_, _) -> assignment.involves(node) ? assignment : null);
        if (!withheld.contains(assignment.address())) {
            speaker.assign(assignment);
        }
        changed.accept(assignment.address());
    }

    @Override
    public synchronized void unassign(Ip address) {
        claims.remove(address);
        speaker.unassign(address);
        changed.accept(address);
    }

    @Override
    public void showLife(List<Assignment> saved) {
        speaker.showLife(saved);
    }

    @Override
    public void setPartner(String node, List<Link> links) {
        speaker.setPartner(node, links);
    }
}
