package io.fairlead.operator.bgp;

import io.fabric8.kubernetes.client.CustomResource;
import io.fairlead.api.v1beta1.BFDProfile;
import io.fairlead.api.v1beta1.BGPAdvertisement;
import io.fairlead.api.v1beta1.BGPPeer;
import io.fairlead.api.v1beta1.BgpAdvertisementSpec;
import io.fairlead.api.v1beta1.Community;
import io.fairlead.api.v1beta1.PeerSpec;
import io.fairlead.kube.client.Watches;
import io.fairlead.operator.jobs.Job;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;

/** The objects with which users set up BGP, each kind by name. */
public final class BgpCache {
    final Map<String, BGPPeer> peers = new ConcurrentSkipListMap<>();
    final Map<String, BGPAdvertisement> advertisements = new ConcurrentSkipListMap<>();
    private final Map<String, BFDProfile> profiles = new ConcurrentSkipListMap<>();
    private final Map<String, Community> communities = new ConcurrentSkipListMap<>();

    public void watch(Watches watches, Consumer<Job> jobs) {
        watch(watches, BGPPeer.class, peers, jobs);
        watch(watches, BGPAdvertisement.class, advertisements, jobs);
        watch(watches, BFDProfile.class, profiles, jobs);
        watch(watches, Community.class, communities, jobs);
    }

    private static <T extends CustomResource<?, ?>> void watch(
            Watches watches, Class<T> kind, Map<String, T> byName, Consumer<Job> jobs) {
        watches.addOptional(
                kind,
                changed -> {
                    T before = byName.put(changed.getMetadata().getName(), changed);
                    jobs.accept(
                            before != null && before.getSpec().equals(changed.getSpec())
                                    ? Job.Round.DIRECT_SPEAKERS
                                    : Job.Round.REVISIT_ALL);
                },
                deleted -> {
                    byName.remove(deleted.getMetadata().getName());
                    jobs.accept(Job.Round.REVISIT_ALL);
                });
    }

    public Map<String, BgpAdvertisementSpec> advertisementSpecs() {
        return specs(advertisements);
    }

    BgpConfig config(String namespace) {
        Map<String, PeerSpec> oldestFirst = new LinkedHashMap<>();
        peers.values().stream()
                .sorted(Comparator.comparing(peer -> peer.getMetadata().getCreationTimestamp()))
                .forEach(peer -> oldestFirst.put(peer.getMetadata().getName(), peer.getSpec()));
        List<Community.Alias> aliases = communities.values().stream()
                .flatMap(each -> each.getSpec().communities().stream())
                .toList();
        return new BgpConfig(oldestFirst, advertisementSpecs(), specs(profiles), aliases, namespace);
    }

    private static <S> Map<String, S> specs(Map<String, ? extends CustomResource<S, ?>> byName) {
        Map<String, S> specs = new TreeMap<>();
        byName.forEach((name, resource) -> specs.put(name, resource.getSpec()));
        return specs;
    }
}
