package io.fairlead.cli.init;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import io.fairlead.cli.RoleLeases;
import io.fairlead.kube.client.JsonApi;
import io.fairlead.kube.readers.Json;
import io.fairlead.model.annotations.ServiceClasses;
import io.fairlead.model.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Names the classes of Services that Fairlead would not take over from MetalLB, and the value that makes it. */
final class UnservedClasses {
    private UnservedClasses() {}

    static List<String> notes(JsonApi api) {
        JsonApi.Reply services = api.list("api/v1/services", "fieldSelector", "spec.type=LoadBalancer");
        if (!services.ok()) {
            return List.of(
                    "The Services could not be listed. If some have a loadBalancerClass of MetalLB's, add it to the chart's value operator.alsoServeClasses.");
        }
        return notes(services.items(), RoleLeases.classes(RoleLeases.ofOperator(api)));
    }

    static List<String> notes(Stream<JsonNode> services, ServiceClasses served) {
        Map<String, List<String>> byClass = services.collect(groupingBy(
                service -> service.at("/spec/loadBalancerClass").asText(), TreeMap::new, mapping(Json::key, toList())));
        byClass.keySet()
                .removeIf(each -> each.isEmpty()
                        || ServiceClasses.isOwn(each)
                        || served.providerOf(each).isPresent());
        if (byClass.isEmpty()) {
            return List.of();
        }
        List<String> notes = new ArrayList<>();
        byClass.forEach((name, keys) ->
                notes.add("Fairlead does not serve the class %s, of %s.".formatted(Text.quote(name), Text.some(keys))));
        // Helm replaces a list, so the value repeats what is served already.
        List<String> value = Stream.concat(served.alsoServed().stream(), byClass.keySet().stream())
                .toList();
        notes.add(
                "To keep those Services and their addresses, give Helm --set 'operator.alsoServeClasses={%s}' once MetalLB's controller has stopped. Leave out any class that is not MetalLB's."
                        .formatted(String.join(",", value)));
        return notes;
    }
}
