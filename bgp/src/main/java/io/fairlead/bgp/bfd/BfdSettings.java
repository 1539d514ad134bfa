package io.fairlead.bgp.bfd;

/**
 * How closely the path to a router is watched.
 *
 * @param multiplier how many packets in a row the router may miss
 * @param passive whether to stay silent until the router has sent a packet
 * @param multihop whether other routers are said to lie between
 * @param minimumTtl for a multihop session; one of a single hop takes only 255
 */
public record BfdSettings(
        int sendMs, int receiveMs, int multiplier, boolean passive, boolean multihop, int minimumTtl) {
    /** Keeps the router's end up, and gives it no reason ever to end the BGP session. */
    public BfdSettings idling() {
        return new BfdSettings(1_000, 1_000, 255, passive, multihop, minimumTtl);
    }
}
