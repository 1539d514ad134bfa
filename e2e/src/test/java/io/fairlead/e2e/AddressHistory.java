package io.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.kube.client.Watches;
import io.fairlead.kube.readers.Services;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** Every version of every Service that a watch delivers, checked for an address that is given twice or changes. */
final class AddressHistory implements AutoCloseable {
    private final Watches watches;
    private final Map<String, List<String>> current = new HashMap<>();
    private final List<String> violations = new CopyOnWriteArrayList<>();

    AddressHistory(KubernetesClient api) {
        watches = new Watches(api);
        watches.add(Service.class, this::changed, service -> current.remove(Services.key(service)));
        watches.synced().join();
    }

    private void changed(Service service) {
        List<String> addresses = Services.ingress(service).stream()
                .map(LoadBalancerIngress::getIp)
                .toList();
        List<String> before = current.put(Services.key(service), addresses);
        if (before != null && !addresses.containsAll(before)) {
            violations.add(Services.key(service) + " went from " + before + " to " + addresses);
        }
        current.forEach((other, its) -> {
            if (!other.equals(Services.key(service)) && !Collections.disjoint(its, addresses)) {
                violations.add(other + " and " + Services.key(service) + " both have " + addresses);
            }
        });
    }

    @Override
    public void close() {
        watches.close();
        assertThat(violations).isEmpty();
    }
}
