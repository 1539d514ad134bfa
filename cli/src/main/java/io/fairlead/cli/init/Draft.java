package io.fairlead.cli.init;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.CustomResource;
import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.api.v1beta1.BGPAdvertisement;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.L2Advertisement;
import java.util.List;
import java.util.stream.Stream;

/**
 * The resources that init would create.
 *
 * @param settings advertisements, peers and what these refer to
 * @param notes what the user should know about them
 * @param faults why something is missing from them
 */
record Draft(List<IPAddressPool> pools, List<HasMetadata> settings, List<String> notes, List<String> faults) {
    static final Draft EMPTY = new Draft(List.of(), List.of(), List.of(), List.of());

    static <S, T extends CustomResource<S, ?>> T named(String name, T resource, S spec) {
        resource.getMetadata().setName(name);
        resource.setSpec(spec);
        return resource;
    }

    Draft with(List<String> moreNotes, List<String> moreFaults) {
        return new Draft(
                pools,
                settings,
                Stream.concat(notes.stream(), moreNotes.stream()).toList(),
                Stream.concat(faults.stream(), moreFaults.stream()).toList());
    }

    static boolean selects(HasMetadata setting, IPAddressPool pool) {
        AdvertisementSpec selection = switch (setting) {
            case L2Advertisement advertisement -> advertisement.getSpec();
            case BGPAdvertisement advertisement -> advertisement.getSpec().selection();
            default -> null;
        };
        return selection != null
                && selection.selects(
                        pool.getMetadata().getName(), pool.getMetadata().getLabels());
    }
}
