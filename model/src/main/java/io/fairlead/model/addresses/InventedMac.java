package io.fairlead.model.addresses;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Locale;

/** The MACs under which Services hold leases. Routers' reservations depend on this rule, so it never changes. */
public final class InventedMac {
    private static final int GROUP_BIT = 1;
    private static final int LOCAL_BIT = 2;

    private InventedMac() {}

    /** The first six bytes of the SHA-256 of CLUSTER/IDENTITY, as a locally administered unicast address. */
    public static Mac of(String clusterId, String identity) {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256")
                    .digest((clusterId.toLowerCase(Locale.ROOT) + "/" + identity).getBytes(UTF_8));
            hash[0] = (byte) ((hash[0] & ~GROUP_BIT) | LOCAL_BIT);
            return Mac.of(Arrays.copyOf(hash, 6));
        } catch (NoSuchAlgorithmException inEveryJdk) {
            throw new AssertionError(inEveryJdk);
        }
    }
}
