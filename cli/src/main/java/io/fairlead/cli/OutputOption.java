package io.fairlead.cli;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import io.fairlead.kube.readers.Json;
import java.io.PrintWriter;
import picocli.CommandLine.Option;

/** The flag that chooses between a report for people and one for programs. */
public final class OutputOption {
    enum Format {
        text,
        json
    }

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "text or json (default: text).")
    private Format format = Format.text;

    public void show(PrintWriter out, Object report, Runnable asText) throws JsonProcessingException {
        if (format == Format.text) {
            asText.run();
            return;
        }
        out.println(Json.MAPPER
                .copy()
                .setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL)
                .writerWithDefaultPrettyPrinter()
                .with(JsonWriteFeature.ESCAPE_NON_ASCII)
                .writeValueAsString(report));
        out.flush();
    }
}
