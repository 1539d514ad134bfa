package io.fairlead.model.text;

/** An argument that cannot be right, whatever the cluster holds. The command ends with 2. */
public final class UsageError extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UsageError(String message) {
        super(message);
    }
}
