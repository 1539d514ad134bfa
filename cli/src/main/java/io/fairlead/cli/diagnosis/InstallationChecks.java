package io.fairlead.cli.diagnosis;

import static java.util.stream.Collectors.toMap;

import io.fairlead.api.Finding;
import io.fairlead.api.Reason;
import io.fairlead.api.checks.AdvertisementMistakes;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.cli.diagnosis.Problem.Hop;
import io.fairlead.cluster.facts.KubernetesNode;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.health.SpeakerHealth;
import io.fairlead.model.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the problems of the installation as a whole. A lost node or session is a warning while others do its work. */
final class InstallationChecks {

    static final String OPERATOR_STOPPED =
            "The operator is not running, so no address is given out and conditions may be stale. Check the pods of the fairlead-operator Deployment.";

    private static final int NEARLY_FULL_PERCENT = 90;

    private InstallationChecks() {}

    /** The worst first. */
    static List<Problem> run(Installation installation, Surroundings surroundings) {
        List<Problem> problems = new ArrayList<>(ownObjects(installation, surroundings.unread()));
        installation.pools().stream().flatMap(InstallationChecks::runningOut).forEach(problems::add);
        NodeSummary.allOf(installation).stream()
                .flatMap(node -> Stream.ofNullable(node.why()))
                .forEach(why -> problems.add(Hop.Installation.warning(Reason.NodeUnfit.name(), why)));
        problems.addAll(surroundings.problems());
        problems.sort(Problem.WORST_FIRST);
        return problems;
    }

    /** A pool that is full in every family has a warning of its own. */
    private static Stream<Problem> runningOut(Installation.Pool pool) {
        return pool.families().stream()
                .filter(use -> pool.free() > 0 && use.share() * 100 >= NEARLY_FULL_PERCENT)
                .map(use -> Hop.Installation.warning(
                        "PoolNearlyFull",
                        "Pool %s has %d of its %d %s addresses left. %s before it runs out."
                                .formatted(
                                        pool.name(), use.free(), use.used() + use.free(), use.family(), pool.cure())));
    }

    private static List<Problem> ownObjects(Installation installation, List<String> alsoUnread) {
        if (!installation.hasCrds()) {
            return List.of(
                    Hop.Installation.fault(
                            "NotInstalled",
                            "Fairlead is not installed in this cluster. Install its chart; \"fairlead forward\" and \"fairlead tunnel\" work without it."));
        }
        List<Problem> problems = new ArrayList<>();
        if (installation.operator().isDown()) {
            problems.add(Hop.Installation.fault("OperatorStopped", OPERATOR_STOPPED));
        }
        List<String> unread = Stream.concat(installation.unread().stream(), alsoUnread.stream())
                .toList();
        if (!unread.isEmpty()) {
            problems.add(Hop.Installation.note(
                    "NotPermitted",
                    "These were not checked, because you may not list them: " + String.join(", ", unread) + "."));
        }
        if (installation.pools().isEmpty()
                && !installation.unread().contains("ipaddresspools")
                && !installation.classes().servesElsewhere(null)) {
            problems.add(Hop.Installation.fault(
                    Reason.NoPool.name(), "There is no IPAddressPool. \"fairlead init\" proposes one."));
        }
        for (Installation.Pool pool : installation.pools()) {
            Finding ready = pool.ready();
            if (ready != null && ready.warning()) {
                ofObject("Pool " + pool.name(), ready).ifPresent(problems::add);
            } else if (ready != null && pool.free() == 0 && pool.fitNodes() == null) {
                problems.add(Hop.Installation.warning(
                        Reason.PoolExhausted.name(),
                        "Pool %s is full. %s before the next Service needs an address."
                                .formatted(pool.name(), pool.cure())));
            }
        }
        if (!installation.unread().contains("speakers")) {
            problems.addAll(speakers(installation));
        }
        problems.addAll(advertisements(installation));
        problems.addAll(peers(installation.bgp().peers()));
        new TreeMap<>(installation.bgp().advertisements())
                .forEach((name, ready) ->
                        ofObject("BGPAdvertisement " + name, ready).ifPresent(problems::add));
        return problems;
    }

    private static Optional<Problem> ofObject(String title, @Nullable Finding ready) {
        return Optional.ofNullable(ready)
                .filter(Finding::warning)
                .map(found -> Problem.of(Hop.Installation, found.withMessage(title + ": " + found.message())));
    }

    /** A Service that is left with no path has a fault of its own. */
    private static List<Problem> peers(List<Installation.Peer> peers) {
        boolean anyUp = peers.stream()
                .flatMap(peer -> peer.sessions().stream())
                .anyMatch(session -> session.state() == BgpSession.State.Established);
        return peers.stream()
                .flatMap(peer -> ofObject("BGPPeer " + peer.name(), peer.ready())
                        .map(problem -> anyUp && isOfASession(problem, peer) ? problem.asWarning() : problem)
                        .stream())
                .toList();
    }

    private static boolean isOfASession(Problem problem, Installation.Peer peer) {
        return peer.sessions().stream().anyMatch(session -> problem.reason().equals(session.reason()));
    }

    private static List<Problem> advertisements(Installation installation) {
        Set<String> speaking = installation.speakers().keySet();
        AdvertisementMistakes mistakes = new AdvertisementMistakes(
                installation.pools().stream().collect(toMap(Installation.Pool::name, Installation.Pool::labels)),
                installation.nodes().stream()
                        .filter(node -> speaking.contains(node.name()))
                        .map(KubernetesNode::labels)
                        .toList());
        return new TreeMap<>(installation.advertisements())
                .entrySet().stream()
                        .flatMap(each -> mistakes.in(each.getValue()).stream()
                                .map(mistake -> Hop.Installation.warning(
                                        AdvertisementMistakes.REASON,
                                        "L2Advertisement " + each.getKey() + ": " + mistake)))
                        .toList();
    }

    private static List<Problem> speakers(Installation installation) {
        List<Problem> problems = new ArrayList<>();
        List<String> silent = installation.speakersThat(node -> node.health() == NodeFacts.Health.SILENT);
        List<String> outOfTouch = installation.speakersThat(SpeakerHealth::isOutOfTouch);
        Set<String> speaking = installation.speakers().keySet();
        List<String> without = installation.nodes().stream()
                .map(KubernetesNode::name)
                .filter(node -> !speaking.contains(node))
                .toList();
        if (!silent.isEmpty()) {
            Problem silence = Hop.Installation.fault(
                    Reason.SpeakerSilent.name(),
                    "The speaker is silent on %s. %s".formatted(Text.some(silent), NodeFacts.CHECK_SPEAKERS));
            problems.add(silent.size() < speaking.size() ? silence.asWarning() : silence);
        }
        if (!outOfTouch.isEmpty()) {
            problems.add(Hop.Installation.warning(
                    Reason.SpeakerSilent.name(),
                    "The speaker is out of touch with the API server on %s. %s"
                            .formatted(Text.some(outOfTouch), NodeFacts.CHECK_SPEAKERS)));
        }
        if (speaking.isEmpty()) {
            problems.add(Hop.Installation.fault(
                    Reason.NoEligibleNode.name(), "No node runs a speaker. " + NodeFacts.CHECK_SPEAKERS));
        } else if (!without.isEmpty()) {
            problems.add(Hop.Installation.warning(
                    "NoSpeaker",
                    "No speaker runs on %s. If one should, check the DaemonSet's tolerations and nodeSelector."
                            .formatted(Text.some(without))));
        }
        return problems;
    }
}
