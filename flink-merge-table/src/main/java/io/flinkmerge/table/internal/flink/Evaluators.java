package io.flinkmerge.table.internal.flink;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.functions.SpecializedFunction.ExpressionEvaluator;
import org.apache.flink.table.runtime.generated.GeneratedFunction;
import org.apache.flink.util.InstantiationUtil;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.util.regex.Pattern;

/** Mends the code that Flink generates for an expression. */
public final class Evaluators {

    private static final Pattern EVAL =
            Pattern.compile("(?m)^\\s*public \\S+ eval\\([^)]*\\)(?=\\s*\\{)");

    private Evaluators() {}

    /**
     * Lets the expression call functions that declare checked exceptions, as a query may. Flink's
     * method declares none and so does not compile. Its code is private, but passes by in a copy.
     */
    public static ExpressionEvaluator allowingExceptions(
            ExpressionEvaluator evaluator, ClassLoader classLoader)
            throws IOException, ClassNotFoundException {
        ByteArrayOutputStream copy = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new Mender(copy)) {
            out.writeObject(evaluator);
        }
        return InstantiationUtil.deserializeObject(copy.toByteArray(), classLoader);
    }

    private static final class Mender extends ObjectOutputStream {

        Mender(ByteArrayOutputStream out) throws IOException {
            super(out);
            enableReplaceObject(true);
        }

        @Override
        protected Object replaceObject(Object part) {
            return part instanceof GeneratedFunction<?> generated
                    ? new GeneratedFunction<>(
                            generated.getClassName(),
                            EVAL.matcher(generated.getCode()).replaceFirst("$0 throws Exception"),
                            generated.getReferences(),
                            new Configuration())
                    : part;
        }
    }
}
