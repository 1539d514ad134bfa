package io.fairlead.e2e.chaos;

import static java.util.Objects.requireNonNull;

import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.DhcpServer;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import java.time.Duration;
import java.time.Instant;

/** The DHCP side of the harmless run. Its lease is renewed every 3 s, so that every event meets a renewal. */
final class Lessor implements AutoCloseable {
    /** The pool, and its one Service. */
    static final String LEASED = "leased";

    /** Past the time of rebinding, at which the standbys ask too. */
    static final Duration SHORTEST_ABSENCE = Duration.ofSeconds(7);

    /** With the longest wait between two tries, this is still less than the lease. */
    static final Duration LONGEST_ABSENCE = Duration.ofSeconds(60);

    private final Lab lab;
    private final DhcpServer server;

    Lessor(Lab lab, DhcpServer.Make make) {
        this.lab = lab;
        server = new DhcpServer(lab, make, 60).times(3, 120);
    }

    void start() {
        server.start("no-ping");
        lab.api.resource(Manifests.dhcpPool(LEASED)).create();
    }

    /** The server keeps its leases. Returns once it has renewed the Service's. */
    void restartAfter(Duration absence) {
        server.stop();
        Io.pause(absence);
        Instant back = Instant.now();
        server.start("no-ping");
        Cluster.eventually().alias("a renewal").until(this::grantedAt, granted -> granted.isAfter(back));
    }

    private Instant grantedAt() {
        var status = requireNonNull(new Cluster(lab).lease(LEASED).getStatus());
        return Instant.parse(requireNonNull(status.grant()).grantedAt());
    }

    @Override
    public void close() {
        server.close();
    }
}
