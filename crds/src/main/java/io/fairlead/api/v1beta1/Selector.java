package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import java.util.Map;

/** A Kubernetes label selector, declared here so that its fields have descriptions in the CRDs. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Selector(
        @Size(max = 64) @JsonPropertyDescription("Labels that must all be present with these values.")
        Map<String, @Pattern(Selector.LABEL_VALUE) String> matchLabels,

        @Size(max = 32) @JsonPropertyDescription("Requirements that must all hold.")
        List<Requirement> matchExpressions) {
    /** A value that no label can have, such as "a, b", would match nothing without a word. */
    static final String LABEL_VALUE = "^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$";

    public static final String LABEL_KEY =
            "^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$";

    /** A prefix of 253 characters, a slash and a name of 63. */
    public static final int LONGEST_KEY = 317;

    public static final String KEY_CURE = "Write the key and the value apart, as in matchLabels: {role: edge}";

    /**
     * CEL for a selector named s. Only L2Advertisement has the rule, for it has no status. The other kinds name the key in
     * theirs, which a rule could keep from being written for an object that was stored earlier.
     */
    static final String KEYS_EXIST = "(!has(s.matchLabels) || s.matchLabels.all(k, k.matches('" + LABEL_KEY + "')))"
            + " && (!has(s.matchExpressions) || s.matchExpressions.all(e, e.key.matches('" + LABEL_KEY + "')))";

    /** The same for a NodePreference. The API server cannot bound the cost of a rule that wraps it in a list. */
    static final String PREFERRED_KEYS_EXIST =
            "(!has(self.preference.matchLabels) || self.preference.matchLabels.all(k, k.matches('" + LABEL_KEY + "')))"
                    + " && (!has(self.preference.matchExpressions) || self.preference.matchExpressions.all(e, e.key.matches('"
                    + LABEL_KEY + "')))";

    static final String NO_SUCH_KEY = "a selector has a key that no label can have. " + KEY_CURE;

    public Selector {
        matchLabels = requireNonNullElse(matchLabels, Map.of());
        matchExpressions = requireNonNullElse(matchExpressions, List.of());
    }

    public boolean matches(Map<String, String> labels) {
        return labels.entrySet().containsAll(matchLabels.entrySet())
                && matchExpressions.stream().allMatch(requirement -> requirement.holds(labels));
    }

    public static boolean anyMatches(List<Selector> selectors, Map<String, String> labels) {
        return selectors.stream().anyMatch(selector -> selector.matches(labels));
    }

    /** An empty list sets no limit. */
    public static boolean allows(List<Selector> selectors, Map<String, String> labels) {
        return selectors.isEmpty() || anyMatches(selectors, labels);
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    @ValidationRule(
            value = "(self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)",
            message = "In and NotIn need values; Exists and DoesNotExist take none")
    public record Requirement(
            @Required @Size(max = Selector.LONGEST_KEY) @JsonPropertyDescription("The label's name.")
            String key,

            @Required @JsonPropertyDescription("How the label is compared.")
            Operator operator,

            @JsonPropertyDescription("The values for In and NotIn.")
            List<@Pattern(Selector.LABEL_VALUE) String> values) {
        public Requirement {
            values = requireNonNullElse(values, List.of());
        }

        boolean holds(Map<String, String> labels) {
            String value = labels.get(key);
            return switch (operator) {
                case In -> value != null && values.contains(value);
                case NotIn -> value == null || !values.contains(value);
                case Exists -> value != null;
                case DoesNotExist -> value == null;
            };
        }
    }

    public enum Operator {
        In,
        NotIn,
        Exists,
        DoesNotExist
    }
}
