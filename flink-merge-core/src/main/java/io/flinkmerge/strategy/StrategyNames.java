package io.flinkmerge.strategy;

import io.flinkmerge.internal.types.Names;
import io.flinkmerge.strategy.MergeStrategy.Kind;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds a strategy by name, among the built-in ones and those on the class path. */
final class StrategyNames {

    private static final Pattern CALL = Pattern.compile("([^(]*)\\((.*)\\)");

    private StrategyNames() {}

    static MergeStrategy parse(String option, String text, ClassLoader classLoader) {
        Matcher call = CALL.matcher(text.strip());
        if (!call.matches()) {
            return find(option, text, text.strip(), classLoader);
        }
        MergeStrategy strategy = find(option, text, call.group(1).strip(), classLoader);
        String argument = call.group(2).strip();
        if (strategy.kind() == Kind.MERGE_JSON) {
            return MergeStrategy.mergeJson(Names.parse(option, argument, JsonMode.class));
        }
        if (strategy.kind() == Kind.APPEND && argument.matches("-?[0-9]{1,9}")) {
            return MergeStrategy.append(Integer.parseInt(argument));
        }
        throw Names.invalid(
                option,
                text,
                "the only arguments are a number, as in APPEND(10), and a mode, as in"
                        + " MERGE_JSON(override).");
    }

    private static MergeStrategy find(
            String option, String text, String name, ClassLoader classLoader) {
        List<MergeStrategy> known = new ArrayList<>();
        for (Kind kind : EnumSet.complementOf(EnumSet.of(Kind.CUSTOM))) {
            known.add(new MergeStrategy(kind, null));
        }
        for (CustomStrategy<?> custom : ServiceLoader.load(CustomStrategy.class, classLoader)) {
            known.add(MergeStrategy.custom(custom));
        }
        List<MergeStrategy> found =
                known.stream().filter(each -> each.toString().equalsIgnoreCase(name)).toList();
        if (found.isEmpty()) {
            List<String> names = known.stream().map(MergeStrategy::toString).toList();
            throw Names.invalid(option, text, "unknown strategy. " + Names.choices(name, names));
        }
        if (found.size() > 1) {
            throw Names.invalid(
                    option, text, "several strategies on the class path have it. Rename yours.");
        }
        return found.get(0);
    }
}
