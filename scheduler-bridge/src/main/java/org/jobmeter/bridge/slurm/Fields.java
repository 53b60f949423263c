package org.jobmeter.bridge.slurm;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.Reader;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jobmeter.schemas.Unavailable;
import org.jspecify.annotations.Nullable;

/** Reads the values in Slurm's JSON, whose form differs between releases. */
final class Fields {
    private static final ObjectMapper MAPPER = new ObjectMapper();
    /** From here on, Slurm's 32-bit numbers mean "no value" and "infinite". */
    private static final long NO_VALUE = 0xFFFF_FFFEL;

    private static final int HIGHEST_SIGNAL = 64;

    private Fields() {}

    /** Passes on each job of a listing, without holding all of them in memory. */
    static void jobs(String command, Reader listing, Consumer<JsonNode> consumer) {
        boolean listed = false;

        try (JsonParser parser = MAPPER.createParser(listing)) {
            parser.nextToken();
            for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
                parser.nextToken();
                if (field.equals("jobs") && parser.currentToken() == JsonToken.START_ARRAY) {
                    listed = true;
                    while (parser.nextToken() == JsonToken.START_OBJECT) {
                        consumer.accept(MAPPER.readTree(parser));
                    }
                } else {
                    JsonNode value = MAPPER.readTree(parser);
                    if (field.equals("errors") && value != null && !value.isEmpty()) {
                        throw new Unavailable(command + " reports an error: " + value.get(0));
                    }
                }
            }
        } catch (IOException e) {
            throw new Unavailable(command + " did not print JSON", e);
        }
        if (!listed) { // Taken for an empty list, it would end every run.
            throw new Unavailable(command + " printed no list of jobs");
        }
    }

    /** A bare number, or from 23.02 on an object that says whether it is set. */
    static @Nullable Long number(JsonNode node) {
        boolean wrapped = node.path("set").asBoolean() && !node.path("infinite").asBoolean();
        JsonNode value = wrapped ? node.path("number") : node;
        boolean none = value.asLong() == NO_VALUE || value.asLong() == NO_VALUE + 1;
        return value.isNumber() && !none ? value.asLong() : null;
    }

    static @Nullable Integer count(JsonNode node) {
        Long number = number(node);
        return number == null ? null : number.intValue();
    }

    static @Nullable Instant time(JsonNode node) {
        Long seconds = number(node);
        return seconds == null || seconds <= 0 ? null : Instant.ofEpochSecond(seconds);
    }

    static @Nullable String text(JsonNode node) {
        return node.isTextual() && !node.asText().isEmpty() ? node.asText() : null;
    }

    /** A list of flags, or in old releases one word. */
    static Set<String> words(JsonNode node) {
        Set<String> words = new HashSet<>();
        if (node.isTextual()) {
            words.add(node.asText());
        }
        node.forEach(word -> words.add(word.asText()));
        return words;
    }

    static @Nullable Integer exitCode(JsonNode node) {
        Integer waitStatus = count(node);
        Integer signal = waitStatus != null
                ? Integer.valueOf(waitStatus & 0x7f)
                : count(node.path("signal").has("id") ? node.at("/signal/id") : node.at("/signal/signal_id"));
        return exitCode(
                waitStatus != null ? Integer.valueOf(waitStatus >> 8) : count(node.path("return_code")),
                requireNonNullElse(signal, 0));
    }

    /** Out of memory shows as signal 125, which is no signal. */
    static @Nullable Integer exitCode(@Nullable Integer code, int signal) {
        return signal == 0 ? code : signal <= HIGHEST_SIGNAL ? Integer.valueOf(128 + signal) : null;
    }
}
