package io.fairlead.cli.init;

import io.fairlead.api.v1beta1.NodePeer;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.text.Text;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a router needs to know of one BGPPeer's sessions.
 *
 * @param group the name of these sessions in the router's configuration
 * @param peer the nodes' side
 * @param password null if there is none, or if it is in a Secret
 * @param nodes the addresses that they connect from
 * @param subnets where further nodes are to be expected
 * @param accepted every route lies within one of these
 * @param far whether other routers lie between
 */
record RouterSide(
        String group,
        Ip router,
        long routerAs,
        NodePeer peer,
        @Nullable String password,
        List<Ip> nodes,
        List<Subnet> subnets,
        List<Subnet> accepted,
        boolean far) {
    private static final String PLACEHOLDER = "PUT-THE-PASSWORD-HERE";
    private static final int USUAL_PORT = 179;
    private static final int USUAL_HOLD_SECONDS = 90;

    List<Subnet> accepted(Family family) {
        return accepted.stream()
                .filter(prefix -> prefix.address().family() == family)
                .toList();
    }

    boolean hasOwnPort() {
        return peer.port() != USUAL_PORT;
    }

    boolean hasOwnTimers() {
        return peer.holdSeconds() != USUAL_HOLD_SECONDS || peer.keepaliveSeconds() != null;
    }

    int keepaliveSeconds() {
        Integer own = peer.keepaliveSeconds();
        int most = peer.holdSeconds() / 3;
        return own == null || own == 0 ? most : Math.min(own, most);
    }

    /**
     * Adds the line with the password, if there is one. Neither daemon has escapes, so a password that its language
     * cannot hold gets a placeholder.
     */
    void writePassword(ConfigText text, String line, Predicate<String> fits, String unfit) {
        if (password != null && fits.test(password)) {
            text.line(line, password);
        } else if (peer.signed()) {
            text.comment(
                    peer.secret() != null
                            ? "Replace the placeholder with the key password of the Secret %s in Fairlead's namespace."
                                    .formatted(Text.quote(peer.secret()))
                            : "The password of BGPPeer %s cannot be written here, because it has %s. Choose another for both sides."
                                    .formatted(Text.quote(peer.name()), unfit));
            text.line(line, PLACEHOLDER);
        }
    }

    /** Without the password, so that no message can have it. */
    @Override
    public String toString() {
        return group + " at " + router;
    }
}
