package io.fairlead.model.annotations;

/**
 * The names on a shadow Service. The operator keeps one in its own namespace for each balanced Service. It has that
 * Service's ports and addresses but selects the balancer's pods, and is all that they need to know.
 */
public final class Shadow {
    /** Its loadBalancerClass, which no provider serves, and its label. */
    public static final String CLASS = "fairlead.io/shadow";

    /** The balanced Service, as namespace/name. */
    public static final String ORIGIN = "fairlead.io/origin";

    public static final String ORIGIN_UID = "fairlead.io/origin-uid";

    /** Its condition, once the origin has let go of the addresses. */
    public static final String SOLE_OWNER = "fairlead.io/SoleOwner";

    /** Its condition, while it has the addresses only so that the origin's connections are refused. */
    public static final String REFUSING = "fairlead.io/Refusing";

    private Shadow() {}
}
