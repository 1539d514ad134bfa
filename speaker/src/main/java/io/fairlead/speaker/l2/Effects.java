package io.fairlead.speaker.l2;

import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.model.addresses.Ip;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What the state machine asks of its surroundings. None of these may block or call back into it. */
public interface Effects {
    void send(String link, Frame frame);

    /** What this node would have the claim's status say, or null if it has nothing to say. */
    void report(Ip address, @Nullable ClaimStatus status);

    /** Whether solicitations for the address must reach the link. */
    void listen(String link, Ip address, boolean listening);

    /** Returns a test that holds once every frame that has reached the link by now has been passed in. */
    BooleanSupplier catchUp(String link);

    /** How many ARP and NDP frames the kernel has dropped on the link so far. */
    long framesDropped(String link);

    void log(String decision);
}
