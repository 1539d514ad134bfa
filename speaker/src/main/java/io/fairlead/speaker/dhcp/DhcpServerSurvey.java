package io.fairlead.speaker.dhcp;

import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.model.addresses.Ip;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Finds out which servers there are, for a DHCPLease that has no owner. It asks three times, and requests no offer. */
final class DhcpServerSurvey implements DhcpAsker {
    private static final int ROUNDS = 3;

    private final ServerInquiry inquiry;
    private final Tries tries;
    private DhcpOrder order;
    private @Nullable DhcpPart part;
    private boolean released;

    DhcpServerSurvey(DhcpLeaseSpec spec, Random random) {
        order = new DhcpOrder(spec);
        inquiry = new ServerInquiry(random.nextInt());
        tries = new Tries(random);
    }

    DhcpLeaseSpec spec() {
        return order.spec();
    }

    @Override
    public void order(DhcpLeaseSpec fresh, long nowMs) {
        if (!Objects.equals(fresh.server(), spec().server())) {
            inquiry.forget();
        }
        order = new DhcpOrder(fresh);
    }

    @Override
    public void learn(DhcpLeaseStatus stored, long nowMs) {
        released |= stored.state() == DhcpLeaseStatus.State.Released;
    }

    @Override
    public Optional<DhcpPart> part() {
        return Optional.ofNullable(part);
    }

    @Override
    public void assign(@Nullable DhcpPart fresh, long nowMs) {
        part = fresh;
    }

    @Override
    public boolean received(Reply reply, long nowMs) {
        if (!order.allows(reply.server())) {
            return false;
        }
        inquiry.received(reply, order.mac());
        boolean offered = reply.kind() == Reply.Kind.OFFER
                && reply.client().equals(order.mac())
                && reply.transaction() == tries.transaction();
        if (offered) {
            inquiry.heard(reply.server());
        }
        return offered;
    }

    @Override
    public long dueMs(long nowMs) {
        if (part == null || released) {
            return DhcpLeaseClient.NEVER;
        }
        return spec().release() ? nowMs : tries.count() < ROUNDS ? tries.nextMs(nowMs) : DhcpLeaseClient.NEVER;
    }

    @Override
    public Urgency urgency() {
        return Urgency.SEARCH;
    }

    @Override
    public Optional<Query> step(long nowMs, boolean serverIsBusy) {
        if (spec().release()) {
            released = true;
            return Optional.empty();
        }
        return inquiry.next(part().orElseThrow().link(), order.mac()).or(() -> {
            tries.sent(nowMs);
            return Optional.of(Query.discover(tries, order.mac(), null, spec().hostname()));
        });
    }

    @Override
    public DhcpLeaseReport report(String node, long nowMs) {
        DhcpLeaseStatus status = new DhcpLeaseStatus(
                node,
                part == null ? "" : part.link().name(),
                released ? DhcpLeaseStatus.State.Released : DhcpLeaseStatus.State.Asking,
                null,
                null,
                null,
                null,
                inquiry.serversOtherThan(null).stream().map(Ip::toString).toList(),
                null);
        return new DhcpLeaseReport(status, part != null, part != null);
    }
}
