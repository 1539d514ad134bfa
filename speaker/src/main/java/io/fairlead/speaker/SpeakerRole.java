package io.fairlead.speaker;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.SpeakerStatus;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.annotations.NodeReport;
import io.fairlead.model.annotations.NodeReport.Departure;
import io.fairlead.model.annotations.NodeReport.ServiceProxy;
import io.fairlead.model.text.Text;
import io.fairlead.speaker.bgp.BgpRunner;
import io.fairlead.speaker.health.OwnPod;
import io.fairlead.speaker.health.Presence;
import io.fairlead.speaker.health.ProbeResponder;
import io.fairlead.speaker.health.ProxyWatch;
import io.fairlead.speaker.l2.Effects;
import io.fairlead.speaker.l2.Frame;
import io.fairlead.speaker.l2.SpeakerMachine;
import io.fairlead.speaker.l2.Timing;
import io.fairlead.speaker.link.MulticastGroups;
import io.fairlead.speaker.link.OpenLink;
import io.fairlead.speaker.state.ClusterFeed;
import io.fairlead.speaker.state.LeaseFeed;
import io.fairlead.speaker.state.Witnessed;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The speaker process. Replacing it moves nothing, since the node goes on forwarding. A shutdown of the node hands over. */
public final class SpeakerRole implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SpeakerRole.class);
    private static final Duration SCAN_INTERVAL = Duration.ofMillis(400);
    private static final int SCANS_PER_NEIGHBOUR_READ = 12;

    /** The name of the pod is null outside one. */
    public record Settings(
            String node,
            String namespace,
            @Nullable String pod,
            Timing timing,
            Path stateFolder,
            int proxyHealthPort,
            boolean answersPing) {}

    private final Settings settings;
    private final Executor joiner = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().daemon().name("multicast").factory());
    private final MulticastGroups groups = new MulticastGroups();
    private final OpenLinks links;
    private final SpeakerMetrics metrics;
    private final ClusterFeed feed;
    private final Presence presence;
    private final ProbeResponder probes;
    private final Witnessed witnessed;
    private final ProxyWatch proxy;
    private final L2Runner driver;
    private final BgpRunner routing;
    private final LeaseFeed leases;
    private final OwnPod pod;
    private volatile Departure departure = Departure.None;
    private volatile boolean closed;

    public SpeakerRole(KubernetesClient client, Settings settings, PrometheusRegistry registry) {
        this.settings = settings;
        driver = new L2Runner(new SpeakerMachine(settings.node, settings.timing, new RealEffects()));
        routing = new BgpRunner(client, settings.namespace, settings.node, settings.stateFolder);
        links = new OpenLinks(driver, settings.answersPing ? this::receivesFor : null);
        metrics = new SpeakerMetrics(registry, driver, routing);
        leases = new LeaseFeed(
                client,
                settings.node,
                settings.stateFolder,
                driver,
                this::answersFor,
                routing::advertises,
                links::links);
        leases.measure(registry);
        feed = new ClusterFeed(client, settings.node, settings.stateFolder, leases.gate(), routing);
        presence = new Presence(client, settings.namespace, settings.node, routing::orders);
        pod = new OwnPod(client, settings.namespace, settings.pod);
        probes = new ProbeResponder(client, settings.node, links::links);
        witnessed = new Witnessed(settings.stateFolder);
        proxy = new ProxyWatch(settings.proxyHealthPort, witnessed.serviceProxy());
    }

    private boolean receivesFor(Ip address) {
        return (routing.advertises(address) || answersFor(address)) && !leases.isAskingFor(address);
    }

    private boolean answersFor(Ip address) {
        return driver.read(machine -> machine.isAnswering(address));
    }

    /** Opens the links and takes up the claims. Throws, with a message for the user, if this node cannot capture. */
    public void start() throws IOException, InterruptedException {
        driver.start();
        links.open();
        driver.apply((machine, _) -> machine.remember(witnessed.partners()));
        proxy.start();
        leases.start();
        feed.start();
        links.refresh(feed.namedInterfaces());
        showPresence();
        presence.start();
        probes.start();
        pod.start();
        LOG.info("Speaking for node {}", settings.node);
    }

    /** Whether the operator has heard of this speaker. */
    public boolean isPublished() {
        return presence.isPublished();
    }

    /** Follows the links until it is closed. */
    public void run() throws InterruptedException {
        for (long scans = 0; !closed; scans++) {
            try {
                links.refresh(feed.namedInterfaces());
                if (scans % SCANS_PER_NEIGHBOUR_READ == 0) {
                    links.offerNeighbours();
                }
            } catch (IOException failure) {
                LOG.warn("Cannot read the interfaces: {}", Text.cause(failure));
            }
            links.noteDrops(metrics);
            showPresence();
            Thread.sleep(SCAN_INTERVAL);
        }
    }

    private synchronized void showPresence() {
        ServiceProxy verdict = proxy.verdict();
        boolean unfit = verdict.hasFailed() || proxy.isStarting();
        driver.apply((machine, _) -> machine.setUnfit(unfit));
        routing.setLimits(proxy.forwarding(), leases.withheld());
        witnessed.note(driver.read(SpeakerMachine::heard), proxy.everAnswered());
        presence.show(
                SpeakerStatus.of(links.interfaces(), driver.read(SpeakerMachine::partners))
                        .with(routing.sessions()),
                new NodeReport(verdict, links.withoutIpv6(), links.deprecatedPrefixes(), links.gateways(), departure));
    }

    /** What SIGTERM does. It takes at most nine seconds, and as a rule a small part of one. */
    public void stop() {
        try {
            Departure why = pod.whyStopped();
            departure = why;
            showPresence();
            if (why == Departure.NodeShutdown) {
                LOG.info("The node is shutting down, so its addresses are handed over");
                routing.withdraw();
                Handover.forShutdown(driver, () -> presence.hasPublished(why));
            } else {
                Handover.forRestart(driver, () -> presence.hasPublished(why));
            }
        } catch (InterruptedException hurried) {
            Thread.currentThread().interrupt();
        } finally {
            close();
        }
    }

    @Override
    public void close() {
        closed = true;
        driver.close();
        // First, since routers must hear of the restart before the pod's short grace period ends.
        routing.close();
        feed.close();
        leases.close();
        presence.close();
        probes.close();
        pod.close();
        proxy.close();
        witnessed.close();
        links.close();
    }

    private final class RealEffects implements Effects {
        @Override
        public void send(String link, Frame frame) {
            OpenLink out = links.get(link);
            if (out != null && out.send(frame)) {
                metrics.sent(frame);
            }
        }

        @Override
        public void report(Ip address, @Nullable ClaimStatus status) {
            routing.report(address, status);
            feed.report(address, status);
            leases.answerChanged(address);
        }

        @Override
        public void listen(String link, Ip address, boolean listening) {
            if (listening) {
                links.use(link);
            }
            if (address.family() == Family.IPv6) {
                joiner.execute(() -> groups.set(link, address, listening));
            }
        }

        @Override
        public BooleanSupplier catchUp(String link) {
            OpenLink in = links.get(link);
            // A closed link never catches up. Its successor starts every check afresh.
            return in == null ? () -> false : in.catchUp();
        }

        @Override
        public long framesDropped(String link) {
            OpenLink in = links.get(link);
            return in == null ? 0 : in.framesDroppedInAll();
        }

        @Override
        public void log(String decision) {
            LOG.info("{}", decision);
        }
    }
}
