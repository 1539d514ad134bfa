package io.fairlead.model.annotations;

import static java.util.Objects.requireNonNullElse;

import io.fairlead.api.Names;
import io.fairlead.model.text.Text;
import io.fairlead.model.text.UserError;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which provider serves the Services of each loadBalancerClass. The operator writes this on its Lease, where the
 * commands read it.
 *
 * @param providers the providers' own classes
 * @param alsoServed other load balancers' classes, whose Services are served from the pools
 * @param defaultClass that of the provider which serves the Services without a class, if one does
 */
public record ServiceClasses(
        List<String> providers,
        List<String> alsoServed,
        @Nullable String defaultClass) {
    /** Those of an operator that was given no flag. */
    public static final ServiceClasses DEFAULT = only(Names.L2_CLASS);

    private static final String PROVIDERS = "fairlead.io/provider-classes";
    private static final String ALSO_SERVED = "fairlead.io/also-served-classes";
    private static final String DEFAULT_CLASS = "fairlead.io/default-class";

    /** What Kubernetes accepts as a class. */
    private static final Pattern FORM =
            Pattern.compile("([a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([-._A-Za-z0-9]{0,61}[A-Za-z0-9])?");

    /** One provider, which serves the Services without a class too. */
    public static ServiceClasses only(String provider) {
        return new ServiceClasses(List.of(provider), List.of(), provider);
    }

    /** Reads the operator's flags, and throws {@link UserError} if they cannot work with these providers. */
    public static ServiceClasses typed(List<String> providers, List<String> alsoServed, @Nullable String defaultClass) {
        List<String> others = alsoServed.stream()
                .map(String::strip)
                .filter(each -> !each.isEmpty() && !each.equals(Names.L2_CLASS))
                .distinct()
                .toList();
        for (String other : others) {
            if (!FORM.matcher(other).matches()) {
                throw new UserError(
                        "--also-serve-class %s is not a loadBalancerClass. Give it as the Services have it, such as metallb.io/metallb."
                                .formatted(Text.quote(other)));
            }
            if (isOwn(other) || providers.contains(other)) {
                throw new UserError(
                        "--also-serve-class %s names a class of Fairlead's or of a provider's. It is for those of other load balancers."
                                .formatted(Text.quote(other)));
            }
        }
        if (defaultClass == null) {
            return new ServiceClasses(providers, others, null);
        }
        String wanted = others.contains(defaultClass.strip()) ? Names.L2_CLASS : defaultClass.strip();
        if (!providers.contains(wanted)) {
            throw new UserError("No provider serves the --default-class %s. Choose from %s, or load its --provider-jar."
                    .formatted(Text.quote(wanted), String.join(", ", providers)));
        }
        return new ServiceClasses(providers, others, wanted);
    }

    /** Whether the class is in Fairlead's domain, and so is no other load balancer's. */
    public static boolean isOwn(String loadBalancerClass) {
        return loadBalancerClass.startsWith(Names.GROUP + "/");
    }

    /** Returns the class of the provider that serves a LoadBalancer Service of this class, or of none. */
    public Optional<String> providerOf(@Nullable String wanted) {
        return Optional.ofNullable(wanted == null ? defaultClass : wanted)
                .map(each -> alsoServed.contains(each) ? Names.L2_CLASS : each)
                .filter(providers::contains);
    }

    public boolean servesFromPools(@Nullable String wanted) {
        return providerOf(wanted).filter(Names.L2_CLASS::equals).isPresent();
    }

    /** Whether a provider other than the pools serves it. */
    public boolean servesElsewhere(@Nullable String wanted) {
        return providerOf(wanted).isPresent() && !servesFromPools(wanted);
    }

    public Map<String, String> asAnnotations() {
        return Map.of(
                PROVIDERS, String.join(",", providers),
                ALSO_SERVED, String.join(",", alsoServed),
                DEFAULT_CLASS, requireNonNullElse(defaultClass, ""));
    }

    /** Reads the annotations of the operator's Lease. Where they say nothing, it returns {@link #DEFAULT}. */
    public static ServiceClasses in(Map<String, String> annotations) {
        List<String> providers = split(annotations, PROVIDERS);
        List<String> defaults = split(annotations, DEFAULT_CLASS);
        return providers.isEmpty()
                ? DEFAULT
                : new ServiceClasses(
                        providers, split(annotations, ALSO_SERVED), defaults.isEmpty() ? null : defaults.getFirst());
    }

    private static List<String> split(Map<String, String> annotations, String key) {
        return Stream.of(annotations.getOrDefault(key, "").split(","))
                .filter(each -> !each.isEmpty())
                .toList();
    }
}
