package io.fairlead.cli.init;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fairlead.api.v1beta1.BFDProfile;
import io.fairlead.api.v1beta1.BGPPeer;
import io.fairlead.api.v1beta1.BfdSpec;
import io.fairlead.api.v1beta1.NodePeer;
import io.fairlead.api.v1beta1.PeerSpec;
import io.fairlead.kube.readers.Json;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.text.UserError;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds each router's BGPPeers, or proposes one. A new one follows those that exist in its AS numbers and in BFD. */
final class PeerProposal {
    static final String NAME = "router";

    /** By default a stall of one second must not drop a route. Whoever names an interval wants speed. */
    private static final BfdSpec PATIENT_BFD =
            new BfdSpec(BfdSpec.USUAL_INTERVAL_MS, BfdSpec.USUAL_INTERVAL_MS, 6, null, null);

    /** The BGPPeers of the routers that were asked for. */
    final List<BGPPeer> peers = new ArrayList<>();

    final List<BGPPeer> added = new ArrayList<>();
    final List<String> faults = new ArrayList<>();

    private final BgpWishes wishes;
    private final LanSurvey lan;
    private final Resources resources;
    private final List<PeerSpec> earlier;

    PeerProposal(BgpWishes wishes, LanSurvey lan, Resources resources) {
        this.wishes = wishes;
        this.lan = lan;
        this.resources = resources;
        earlier = resources.all(BGPPeer.class).stream().map(BGPPeer::getSpec).toList();
        for (Ip router : wishes.routers()) {
            List<BGPPeer> known = resources.peersAt(router);
            if (known.isEmpty()) {
                added.add(newPeer(router));
                peers.add(added.getLast());
            }
            known.forEach(peer -> peers.add(compared(peer, router)));
        }
    }

    private BGPPeer newPeer(Ip router) {
        if (lan.members().stream().allMatch(node -> node.sourcesFor(router).isEmpty())) {
            throw new UserError("No node has an %s address to connect to %s from.".formatted(router.family(), router));
        }
        if (lan.members().stream().anyMatch(node -> node.sourcesFor(router).contains(router))) {
            throw new UserError(router + " is a node's address. Give the router's.");
        }
        boolean far = LanSurvey.isFar(router, lan.members());
        ObjectNode fields = Json.MAPPER
                .createObjectNode()
                .put("myASN", as("--nodes-as", wishes.nodesAs(), PeerProposal::nodesAs, BgpWishes.USUAL_NODES_AS))
                .put("peerASN", as("--router-as", wishes.routerAs(), PeerProposal::routerAs, BgpWishes.USUAL_ROUTER_AS))
                .put("peerAddress", router.toString())
                .put("bfdProfile", bfdOfNewPeer().map(this::profileFor).orElse(null))
                .put("ebgpMultiHop", far ? Boolean.TRUE : null);
        return resources.proposeNew(NAME, new BGPPeer(), Json.as(fields, PeerSpec.class));
    }

    private static long nodesAs(PeerSpec spec) {
        return requireNonNullElse(spec.localASN(), spec.myASN());
    }

    /** Null if it may be any other than the nodes'. */
    private static @Nullable Long routerAs(PeerSpec spec) {
        return Resources.checked(spec).map(NodePeer::routerAs).orElse(spec.peerASN());
    }

    private long as(String flag, @Nullable Long given, Function<PeerSpec, @Nullable Long> ofPeer, long usual) {
        if (given != null) {
            return given;
        }
        List<Long> used =
                earlier.stream().map(ofPeer).filter(Objects::nonNull).distinct().toList();
        if (used.size() > 1) {
            throw new UserError(
                    "The BGPPeers that exist differ in their AS numbers. Give the new one's with " + flag + ".");
        }
        return used.isEmpty() ? usual : used.getFirst();
    }

    private Optional<BfdSpec> bfdOfNewPeer() {
        Integer given = wishes.bfdMs();
        if (given != null) {
            return bfdEvery(given);
        }
        List<Optional<BfdSpec>> used =
                earlier.stream().map(resources::bfdOf).distinct().toList();
        return used.size() == 1 ? used.getFirst() : Optional.of(PATIENT_BFD);
    }

    private static Optional<BfdSpec> bfdEvery(int ms) {
        return ms == 0 ? Optional.empty() : Optional.of(new BfdSpec(ms, ms, 3, null, null));
    }

    /** Returns its name. A profile that exists is used as it is or not at all, since other peers may depend on it. */
    private String profileFor(BfdSpec wanted) {
        return Resources.name(resources.all(BFDProfile.class).stream()
                .filter(profile -> profile.getSpec().equals(wanted))
                .findFirst()
                .orElseGet(() -> resources.proposeNew(NAME, new BFDProfile(), wanted)));
    }

    /** Returns the peer as it is, unless flags that contradict it may overwrite it. */
    private BGPPeer compared(BGPPeer peer, Ip router) {
        PeerSpec spec = peer.getSpec();
        Long nodesAs = wishes.nodesAs();
        Long routerAs = wishes.routerAs();
        Integer bfdMs = wishes.bfdMs();
        Long expected = routerAs(spec);
        ObjectNode fields = Json.MAPPER.valueToTree(spec);
        List<String> flags = new ArrayList<>();
        if (nodesAs != null && nodesAs != nodesAs(spec)) {
            flags.add("--nodes-as");
            fields.put("myASN", nodesAs).remove("localASN");
        }
        if (routerAs != null && (expected == null ? routerAs == nodesAs(spec) : !expected.equals(routerAs))) {
            flags.add("--router-as");
            fields.put("peerASN", routerAs).remove("dynamicASN");
        }
        if (bfdMs != null && !hasBfdEvery(spec, bfdMs)) {
            flags.add("--bfd-interval");
            if (wishes.overwrite()) {
                fields.put("bfdProfile", bfdEvery(bfdMs).map(this::profileFor).orElse(null));
            }
        }
        if (flags.isEmpty()) {
            return peer;
        }
        if (wishes.overwrite()) {
            return resources.propose(Draft.named(Resources.name(peer), new BGPPeer(), Json.as(fields, PeerSpec.class)));
        }
        faults.add("%s is for %s already, and does not match %s. It is left as it is; add --overwrite to change it."
                .formatted(Resources.title(peer), router, String.join(" and ", flags)));
        return peer;
    }

    private boolean hasBfdEvery(PeerSpec peer, int ms) {
        return resources
                .bfdOf(peer)
                .map(bfd -> bfd.receiveMs() == ms && bfd.transmitMs() == ms)
                .orElse(ms == 0 && peer.bfdProfile() == null);
    }
}
