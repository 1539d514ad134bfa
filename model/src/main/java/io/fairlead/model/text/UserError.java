package io.fairlead.model.text;

/** An expected fault. Its message gives the cause and the cure, and it is shown without a stack trace. */
public final class UserError extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UserError(String message) {
        super(message);
    }
}
