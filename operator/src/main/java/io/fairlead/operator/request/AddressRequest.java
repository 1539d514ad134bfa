package io.fairlead.operator.request;

import static java.util.Objects.requireNonNullElse;

import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.text.Text;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a Service asks for in its annotations, Fairlead's or MetalLB's, and in {@code spec.loadBalancerIP}.
 *
 * @param wantsALease whether it asks for 0.0.0.0, which is how kube-vip is asked for one
 * @param fault why part of it cannot be read; the Service then keeps what it has and gains nothing
 */
public record AddressRequest(
        List<Ip> addresses,
        boolean wantsALease,
        @Nullable String pool,
        @Nullable String sharingKey,
        @Nullable Refusal fault) {
    private static final int MAX_ANNOTATION_LENGTH = 253;
    private static final Ip ANY_LEASE = Ip.parse("0.0.0.0");

    public static AddressRequest of(Applicant applicant) {
        Map<String, String> annotations = applicant.annotations();
        String pool = annotation(annotations, Names.POOL, "address-pool");
        String sharingKey = annotation(annotations, Names.SHARING_KEY, "allow-shared-ip");
        String listed = annotation(annotations, Names.ADDRESSES, "loadBalancerIPs");
        if (Stream.of(pool, sharingKey, listed)
                .anyMatch(text -> text != null && text.length() > MAX_ANNOTATION_LENGTH)) {
            String message =
                    "The annotations %s, %s and %s hold at most %d characters each. Shorten the one that is longer."
                            .formatted(Names.ADDRESSES, Names.POOL, Names.SHARING_KEY, MAX_ANNOTATION_LENGTH);
            return new AddressRequest(List.of(), false, null, null, new Refusal(Reason.InvalidAnnotation, message));
        }
        pool = pool == null ? null : pool.toLowerCase(Locale.ROOT);
        try {
            List<Ip> annotated = parse(listed);
            List<Ip> inSpec = parse(applicant.loadBalancerIP());
            List<Ip> addresses = addresses(specified(annotated), specified(inSpec));
            Refusal fault = wrongFamily(addresses, applicant.families());
            return new AddressRequest(
                    addresses,
                    annotated.contains(ANY_LEASE) || inSpec.contains(ANY_LEASE),
                    pool,
                    sharingKey,
                    fault != null ? fault : Overlap.of(applicant).fault());
        } catch (IllegalArgumentException unreadable) {
            String message = "%s. Correct the annotation %s or spec.loadBalancerIP."
                    .formatted(unreadable.getMessage(), Names.ADDRESSES);
            return new AddressRequest(List.of(), false, pool, sharingKey, new Refusal(Reason.InvalidAddress, message));
        }
    }

    public AddressRequest withAddresses(List<Ip> others) {
        return new AddressRequest(others, wantsALease, pool, sharingKey, fault);
    }

    public static boolean servedByMetalLb(Applicant applicant) {
        return annotation(applicant.annotations(), "", "ip-allocated-from-pool") != null;
    }

    public Optional<Ip> addressOf(Family family) {
        return addresses.stream().filter(address -> address.family() == family).findFirst();
    }

    /** The first name that is present wins, even when its value is empty, as in MetalLB. */
    private static @Nullable String annotation(Map<String, String> annotations, String name, String metalLbName) {
        return Stream.of(name, "metallb.io/" + metalLbName, "metallb.universe.tf/" + metalLbName)
                .map(annotations::get)
                .filter(Objects::nonNull)
                .findFirst()
                .map(String::strip)
                .filter(value -> !value.isEmpty())
                .orElse(null);
    }

    /** 0.0.0.0 and :: stand for any address. */
    private static List<Ip> specified(List<Ip> addresses) {
        return addresses.stream()
                .filter(address -> address.value().signum() != 0)
                .toList();
    }

    private static List<Ip> addresses(List<Ip> annotated, List<Ip> inSpec) {
        if (annotated.isEmpty()) {
            return inSpec;
        }
        if (!annotated.containsAll(inSpec)) {
            throw new IllegalArgumentException(
                    "The annotation asks for %s but spec.loadBalancerIP for %s".formatted(annotated, inSpec));
        }
        return annotated;
    }

    private static List<Ip> parse(@Nullable String text) {
        if (text != null && text.length() > MAX_ANNOTATION_LENGTH) {
            throw new IllegalArgumentException(Text.quote(text) + " is not an IP address");
        }
        List<Ip> addresses = Arrays.stream(requireNonNullElse(text, "").split(",", -1))
                .filter(part -> !part.isBlank())
                .map(AddressRequest::oneAddress)
                .distinct()
                .toList();
        if (addresses.stream().map(Ip::family).distinct().count() < addresses.size()) {
            throw new IllegalArgumentException(
                    "A Service has one address per family, but this one asks for " + addresses);
        }
        return addresses;
    }

    private static Ip oneAddress(String text) {
        AddressRange range = AddressRange.parse(text);
        if (!range.first().equals(range.last())) {
            throw new IllegalArgumentException(Text.quote(text.strip()) + " is a range, not one address");
        }
        return range.first();
    }

    private static @Nullable Refusal wrongFamily(List<Ip> addresses, List<Family> families) {
        return addresses.stream()
                .filter(address -> !families.contains(address.family()))
                .findFirst()
                .map(address -> new Refusal(
                        Reason.FamilyUnavailable,
                        "%s is an %s address, but the Service's ipFamilies are %s. Change the address or ipFamilyPolicy."
                                .formatted(address, address.family(), families)))
                .orElse(null);
    }
}
