package io.fairlead.model.addresses;

/** An IP family, spelled as in a Service's {@code ipFamilies}. */
public enum Family {
    IPv4(4),
    IPv6(16);

    private final int bytes;

    Family(int bytes) {
        this.bytes = bytes;
    }

    public int bytes() {
        return bytes;
    }

    public int bits() {
        return bytes * 8;
    }
}
