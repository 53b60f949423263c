package org.jobmeter.bridge.symphony;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jobmeter.schemas.Failure;
import org.jspecify.annotations.Nullable;

/** The selection in a requirement string, in Symphony's round brackets or LSF's square ones. Other sections are ignored. */
public final class Selection {
    private static final Pattern TOKEN =
            Pattern.compile("\\G\\s*(\\d+(?:\\.\\d+)?|[A-Za-z_][\\w.]*|'[^']*'|\"[^\"]*\"|&&|\\|\\||[<>=!]=|\\S)");
    private static final Pattern SECTION = Pattern.compile("\\b(select|order|rusage|span|same|cu|affinity)\\s*[(\\[]");
    private static final List<Set<String>> LEVELS = List.of(
            Set.of("||"),
            Set.of("&&"),
            Set.of("==", "=", "!=", "<", "<=", ">", ">="),
            Set.of("+", "-"),
            Set.of("*", "/"));
    private static final int DEEPEST = 100;
    private static final int LONGEST = 8192;

    /** An operator with its operands, or a name or number with none. */
    private record Term(String symbol, List<Term> operands, int from, int to) {}

    private final String text;
    private final List<Term> selections = new ArrayList<>();
    private List<MatchResult> tokens = List.of();
    private int next;
    private int end;

    /** Throws a {@link Failure} that points at the place of a fault. */
    public Selection(String text) {
        this.text = text;
        if (text.length() > LONGEST) {
            throw new Failure("the requirement is longer than " + LONGEST + " characters");
        }
        Map<Integer, Integer> closing = brackets();
        Matcher section = SECTION.matcher(text);
        int at = 0;
        while (section.find(at)) {
            parse(at, section.start(), true); // LSF takes what stands outside any section as a selection.
            at = requireNonNull(closing.get(section.end() - 1)) + 1;
            if (section.group(1).equals("select")) {
                parse(section.end(), at - 1, false);
            }
        }
        parse(at, text.length(), true);
    }

    private Map<Integer, Integer> brackets() {
        Map<Integer, Integer> closing = new HashMap<>();
        Deque<Integer> open = new ArrayDeque<>();
        for (int at = 0; at < text.length(); at++) {
            int kind = "([)]".indexOf(text.charAt(at));
            if (kind == 0 || kind == 1) {
                open.push(at);
            } else if (kind > 1 && (open.isEmpty() || text.charAt(open.peek()) != "([".charAt(kind - 2))) {
                throw fault(at, "this bracket closes nothing");
            } else if (kind > 1) {
                closing.put(open.pop(), at);
            }
            if (open.size() > DEEPEST) {
                throw fault(at, "brackets are nested more than " + DEEPEST + " deep");
            }
        }
        if (!open.isEmpty()) {
            throw fault(open.peek(), "this bracket is never closed");
        }
        return closing;
    }

    private Failure fault(int at, String what) {
        return new Failure(what + ", at character " + (at + 1) + " of the requirement:\n  "
                + text.replaceAll("\\s", " ") + "\n  " + " ".repeat(at) + "^");
    }

    private void parse(int from, int to, boolean mayBeEmpty) {
        tokens = TOKEN.matcher(text).region(from, to).results().toList();
        next = 0;
        end = to;
        if (!tokens.isEmpty() || !mayBeEmpty) {
            selections.add(binary(0));
        }
        if (next < tokens.size()) {
            throw fault(tokens.get(next).start(1), "an operator is expected");
        }
    }

    private Term binary(int level) {
        if (level == LEVELS.size()) {
            return operand();
        }
        Term left = binary(level + 1);
        while (next < tokens.size()
                && LEVELS.get(level).contains(tokens.get(next).group(1))) {
            String operator = tokens.get(next++).group(1);
            Term right = binary(level + 1);
            left = new Term(operator, List.of(left, right), left.from(), right.to());
        }
        return left;
    }

    private Term operand() {
        MatchResult token = next < tokens.size() ? tokens.get(next++) : null;
        String symbol = token == null ? "" : token.group(1);
        if (token == null || !symbol.matches("[(!-]|[\\w'\"].*")) {
            throw fault(token == null ? end : token.start(1), "a name or a number is expected");
        }
        if (symbol.equals("(")) {
            Term inner = binary(0);
            if (!tokens.get(next).group(1).equals(")")) {
                throw fault(tokens.get(next).start(1), "an operator is expected");
            }
            return new Term(
                    "(", List.of(inner), token.start(1), tokens.get(next++).end());
        }
        if (symbol.equals("!") || symbol.equals("-")) {
            Term inner = operand();
            return new Term(symbol, List.of(inner), token.start(1), inner.to());
        }
        return new Term(symbol, List.of(), token.start(1), token.end());
    }

    /** The terms that make the host fail, each with the values in it. Terms about anything but GPUs fail no host. */
    public List<String> failures(Indices host) {
        return selections.stream().flatMap(term -> failures(term, host)).toList();
    }

    /** The names in it that are not GPU indices, and so were not checked. */
    public List<String> unchecked() {
        return selections.stream()
                .flatMap(Selection::names)
                .filter(name -> !Indices.isKnown(name))
                .distinct()
                .toList();
    }

    private static Stream<String> names(Term term) {
        return term.operands().isEmpty()
                ? Stream.of(term.symbol()).filter(symbol -> Character.isLetter(symbol.charAt(0)))
                : term.operands().stream().flatMap(Selection::names);
    }

    private Stream<String> failures(Term term, Indices host) {
        if (!Objects.equals(value(term, host), 0.0)) {
            return Stream.empty();
        }
        if (Set.of("&&", "||", "(").contains(term.symbol())) {
            return term.operands().stream().flatMap(operand -> failures(operand, host));
        }
        return Stream.of(text.substring(term.from(), term.to())
                + names(term)
                        .distinct()
                        .map(name -> name + " is " + host.text(name))
                        .collect(Collectors.joining(", ", " (", ")")));
    }

    /** Null where it depends on what is not a GPU index. NaN for a GPU index that the host lacks, which fails any comparison. */
    private static @Nullable Double value(Term term, Indices host) {
        String symbol = term.symbol();
        if (term.operands().isEmpty()) {
            return Character.isDigit(symbol.charAt(0))
                    ? Double.valueOf(symbol)
                    : Indices.isKnown(symbol) ? requireNonNullElse(host.value(symbol), Double.NaN) : null;
        }
        Double a = value(term.operands().get(0), host);
        if (term.operands().size() == 1) {
            return a == null || symbol.equals("(") ? a : Double.valueOf(symbol.equals("-") ? -a : truth(a == 0));
        }
        Double b = value(term.operands().get(1), host);
        if (symbol.equals("&&") || symbol.equals("||")) {
            boolean decisive = symbol.equals("||");
            boolean decided =
                    Stream.of(a, b).anyMatch(side -> side != null && (side != 0 && !side.isNaN()) == decisive);
            return decided || (a != null && b != null) ? Double.valueOf(truth(decided == decisive)) : null;
        }
        return a == null || b == null ? null : Double.valueOf(apply(symbol, a, b));
    }

    private static double apply(String operator, double a, double b) {
        return switch (operator) {
            case "+" -> a + b;
            case "-" -> a - b;
            case "*" -> a * b;
            case "/" -> a / b;
            case "<" -> truth(a < b);
            case "<=" -> truth(a <= b);
            case ">" -> truth(a > b);
            case ">=" -> truth(a >= b);
            case "!=" -> truth(a < b || a > b);
            default -> truth(a == b);
        };
    }

    private static double truth(boolean holds) {
        return holds ? 1 : 0;
    }
}
