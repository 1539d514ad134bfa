package io.fairlead.kubeconfig;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fairlead.model.text.Text;
import io.fairlead.model.text.UserError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One object of a kubeconfig, such as a user. As in kubectl, an absent field is an empty one. */
record Section(Path file, String owner, String prefix, Map<?, ?> fields) {
    /** Relative paths start at {@code file}, and refusals name {@code owner}. */
    Section(Path file, String owner, Map<?, ?> fields) {
        this(file, owner, "", fields);
    }

    /** Without the fields, which hold secrets. */
    @Override
    public String toString() {
        return owner;
    }

    boolean has(String field) {
        Object value = fields.get(field);
        return value != null && !value.equals("");
    }

    String text(String field) {
        return asText(field, fields.get(field));
    }

    /** The JDK's client would send other characters as question marks, or quote the value in an exception. */
    String headerText(String field) {
        return forHeader(field, text(field));
    }

    String forHeader(String field, String value) {
        if (!value.strip().matches("[\\t -~]*")) {
            throw refuse(field, "Fairlead can send only printable ASCII in a header");
        }
        return value.strip();
    }

    boolean flag(String field) {
        return switch (text(field)) {
            case "true" -> true;
            case "false", "" -> false;
            default -> throw refuse(field, "it must be true or false");
        };
    }

    List<String> texts(String field) {
        return list(field).stream().map(each -> asText(field, each)).toList();
    }

    Section section(String field) {
        return asSection(field, fields.get(field));
    }

    List<Section> sections(String field) {
        return list(field).stream().map(each -> asSection(field, each)).toList();
    }

    Path path(String field) {
        try {
            return file.toAbsolutePath().resolveSibling(text(field)).normalize();
        } catch (InvalidPathException bad) {
            throw refuse(field, "it is not a path");
        }
    }

    String contentOfFile(String field) {
        // A key pasted in place of its path must not be quoted.
        if (text(field).contains("-----BEGIN") || text(field).startsWith("LS0tLS1CRUdJTi")) {
            throw refuse(field, "it must name a file");
        }
        try {
            return Files.readString(path(field), ISO_8859_1);
        } catch (IOException unreadable) {
            throw refuse(field, "the file " + Text.quote(path(field).toString()) + " cannot be read");
        }
    }

    boolean hasPem(String field) {
        return has(field) || has(field + "-data");
    }

    /** From the field's inline form, which ends in {@code -data}, or else from the file that it names. */
    Pem pem(String field) {
        String inline = field + "-data";
        if (!has(inline)) {
            return new Pem(this, field, has(field) ? contentOfFile(field) : "");
        }
        String data = text(inline);
        if (data.contains("-----BEGIN")) {
            return new Pem(this, inline, data);
        }
        try {
            return new Pem(
                    this, inline, new String(Base64.getDecoder().decode(data.replaceAll("\\s", "")), ISO_8859_1));
        } catch (IllegalArgumentException bad) {
            throw refuse(inline, "it is not base64");
        }
    }

    String describe(String field) {
        return prefix + field + " of " + owner;
    }

    UserError refuse(String field, String reason) {
        return new UserError("Cannot use %s: %s.".formatted(describe(field), reason));
    }

    private List<?> list(String field) {
        return switch (fields.get(field)) {
            case null -> List.of();
            case List<?> items -> items;
            default -> throw refuse(field, "it must be a list");
        };
    }

    private String asText(String field, @Nullable Object value) {
        if (value instanceof Map || value instanceof List) {
            throw refuse(field, "it must be a single value");
        }
        return value == null ? "" : value.toString();
    }

    private Section asSection(String field, @Nullable Object value) {
        if (value != null && !(value instanceof Map)) {
            throw refuse(field, "it must be an object");
        }
        return new Section(file, owner, prefix + field + ".", value instanceof Map<?, ?> inner ? inner : Map.of());
    }
}
