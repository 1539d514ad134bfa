package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fairlead.model.addresses.Family;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a speaker sees of the way back from one interface to a client beyond that interface's subnets. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record ReturnPath(
        @Required @JsonPropertyDescription("The interface by which a request arrives.")
        String interfaceName,

        @Required @JsonPropertyDescription("The request's IP family.")
        Family family,

        @JsonPropertyDescription("The interfaces of the default route that the node's policy rules choose for a reply.")
        List<String> repliesThrough,

        @Required
        @JsonPropertyDescription(
                "The rp_filter in effect, which is the greater of the interface's own and that of all.")
        Filter filter,

        @JsonPropertyDescription("Whether src_valid_mark is in effect.")
        boolean filterSeesMarks,

        @JsonPropertyDescription(
                "Whether any route leads through the interface, other than one that a better one hides.")
        boolean hasRoutes,

        @JsonPropertyDescription("Whether a policy rule sends marked packets to a default route through the interface.")
        boolean routesMarked,

        @JsonPropertyDescription("The sources that policy rules send to a default route through the interface.")
        List<String> routedSources,

        @JsonPropertyDescription("The next hop of a default route through the interface, in any table.") @Nullable
        String router,

        @JsonPropertyDescription("The routing table for a cure to use. Its last byte is the cure's packet mark.")
        int table) {

    public static final int LOWEST_TABLE = 0xfa01;
    public static final int HIGHEST_TABLE = 0xfaff;

    public ReturnPath {
        repliesThrough = requireNonNullElse(repliesThrough, List.of());
        routedSources = requireNonNullElse(routedSources, List.of());
    }

    /** Takes a table or a metric. A cure's route has its table's number as its metric too. */
    public static boolean isOfACure(long number) {
        return number >= LOWEST_TABLE && number <= HIGHEST_TABLE;
    }

    public enum Filter {
        None,
        Strict,
        Loose
    }
}
