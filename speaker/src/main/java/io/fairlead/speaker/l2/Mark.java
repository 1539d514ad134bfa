package io.fairlead.speaker.l2;

/** What a speaker adds to its ARP and NDP frames, so that two who both answer can settle it without the API server. */
public record Mark(Standing standing, int term) {
    /** From weakest to strongest. The order is part of the wire format. */
    public enum Standing {
        /** Not answering, only checking the segment. */
        CHECKING,
        /** Answering only until the next holder does. */
        LEAVING,
        /** In a split in which it hears no machine outside the cluster, or just back from one, so no client was using it. */
        STRANDED,
        SERVING
    }

    boolean claims() {
        return standing == Standing.STRANDED || standing == Standing.SERVING;
    }

    /** The rule that both nodes compute. A higher term announced later, so clients' caches point at it. */
    boolean beats(Mark rival, String node, String rivalNode) {
        if (standing != rival.standing) {
            return standing.compareTo(rival.standing) > 0;
        }
        return term != rival.term ? term > rival.term : node.compareTo(rivalNode) < 0;
    }
}
