package io.fairlead.cli.init;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.CustomResource;
import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The labels by which Argo CD, Flux, Helm and their like know their objects. They would prune a copy that had them. */
final class OwnersLabels {
    private static final Set<String> KEYS = Set.of(
            "app.kubernetes.io/instance",
            "app.kubernetes.io/managed-by",
            "kubernetes.io/minikube-addons",
            "heritage",
            "release",
            "chart");
    private static final List<String> DOMAINS = List.of(
            "argoproj.io",
            "fluxcd.io",
            "helm.sh",
            "k14s.io",
            "carvel.dev",
            "cattle.io",
            "tanka.dev",
            "configmanagement.gke.io",
            "configsync.gke.io",
            "applyset.kubernetes.io",
            "addonmanager.kubernetes.io");

    private OwnersLabels() {}

    private static boolean marksOwner(String key) {
        return KEYS.contains(key) || DOMAINS.stream().anyMatch(domain -> ("." + key).contains("." + domain + "/"));
    }

    /** Returns the keys that it removed. */
    static List<String> removeFrom(HasMetadata resource) {
        Set<String> keys = resource.getMetadata().getLabels().keySet();
        List<String> removed = keys.stream().filter(OwnersLabels::marksOwner).toList();
        removed.forEach(keys::remove);
        return removed;
    }

    /**
     * Has an advertisement name the pools that it selects by such a label. Call it while the pools have their labels.
     *
     * @return false if nothing is left of its selection, so that it would select every pool
     */
    static boolean selectByName(
            CustomResource<?, ?> advertisement, AdvertisementSpec selection, List<IPAddressPool> pools) {
        List<Selector> lost = selection.ipAddressPoolSelectors().stream()
                .filter(OwnersLabels::readsOwner)
                .toList();
        if (lost.isEmpty()) {
            return true;
        }
        List<Selector> kept = new ArrayList<>(selection.ipAddressPoolSelectors());
        kept.removeAll(lost);
        List<String> names = Stream.concat(
                        selection.ipAddressPools().stream(),
                        pools.stream()
                                .map(IPAddressPool::getMetadata)
                                .filter(pool -> Selector.anyMatches(lost, pool.getLabels()))
                                .map(pool -> pool.getName()))
                .distinct()
                .toList();
        Resources.setField(advertisement, "ipAddressPools", names);
        Resources.setField(advertisement, "ipAddressPoolSelectors", kept);
        return !names.isEmpty() || !kept.isEmpty();
    }

    private static boolean readsOwner(Selector selector) {
        return Stream.concat(
                        selector.matchLabels().keySet().stream(),
                        selector.matchExpressions().stream().map(Selector.Requirement::key))
                .anyMatch(OwnersLabels::marksOwner);
    }
}
