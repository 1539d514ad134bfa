package io.fairlead.cli.diagnosis;

import io.fairlead.api.Names;
import io.fairlead.cli.diagnosis.Problem.Hop;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.SourceRanges;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.annotations.BalanceOptions;
import io.fairlead.model.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Fields that shut clients out, or that do nothing. */
final class SpecChecks {
    private static final String RANGES_ANNOTATION = "service.beta.kubernetes.io/load-balancer-source-ranges";

    private SpecChecks() {}

    static List<Problem> run(Evidence evidence) {
        ServiceView service = evidence.service();
        List<Problem> problems = new ArrayList<>();
        sourceRanges(service, evidence.asker().addresses()).ifPresent(problems::add);
        if (service.externalName() != null && !service.isAlias()) {
            problems.add(
                    noEffect("spec.externalName has no effect on a %s Service. Remove it.".formatted(service.type())));
        }
        if (service.isAlias() && !service.selector().isEmpty()) {
            problems.add(
                    noEffect("spec.selector has no effect on an ExternalName Service. Remove it, or change the type."));
        }
        if (service.isLoadBalancer()) {
            if (service.annotations().containsKey(RANGES_ANNOTATION)
                    && service.condition(Names.ADDRESS_ASSIGNED).isPresent()) {
                problems.add(noEffect("The annotation %s has no effect here. Use spec.loadBalancerSourceRanges."
                        .formatted(RANGES_ANNOTATION)));
            }
            if (service.condition(Names.BALANCED).isEmpty()) {
                BalanceOptions.read(service.annotations()).problems().forEach(said -> problems.add(noEffect(said)));
            }
        } else {
            if (service.fields().contains("loadBalancerIP")) {
                problems.add(noEffect("spec.loadBalancerIP has no effect unless the type is LoadBalancer."));
            }
            Stream.of(Names.ADDRESSES, Names.POOL, Names.SHARING_KEY, Names.ADDRESS_OVERLAP)
                    .filter(service.annotations()::containsKey)
                    .forEach(name -> problems.add(noEffect(name + " has no effect unless the type is LoadBalancer.")));
            BalanceOptions.ANNOTATIONS.stream()
                    .filter(service.annotations()::containsKey)
                    .forEach(name -> problems.add(
                            noEffect(name + " has no effect in the cluster unless the type is LoadBalancer.")));
        }
        return problems;
    }

    private static Problem noEffect(String message) {
        return Hop.Spec.warning("NoEffect", message);
    }

    private static Optional<Problem> sourceRanges(ServiceView service, List<Ip> own) {
        List<String> typed = service.traffic().sourceRanges();
        if (typed.isEmpty() || !service.isLoadBalancer()) {
            return Optional.empty();
        }
        List<Subnet> ranges = SourceRanges.parse(typed);
        String rule = "loadBalancerSourceRanges admits only "
                + Text.some(typed.stream().map(String::strip).toList());
        List<Ip> outside = own.stream()
                .filter(address ->
                        ranges.stream().anyMatch(range -> range.address().family() == address.family()))
                .toList();
        if (outside.isEmpty() || outside.stream().anyMatch(address -> SourceRanges.admit(ranges, address))) {
            return Optional.of(Hop.Port.note("SourceRanges", rule + ". Other clients get no answer."));
        }
        String machine = Text.some(outside.stream().map(Ip::toString).toList());
        return Optional.of(Hop.Port.warning(
                "SourceRanges",
                "%s, so this machine (%s) gets no answer. Add its network if it should.".formatted(rule, machine)));
    }
}
