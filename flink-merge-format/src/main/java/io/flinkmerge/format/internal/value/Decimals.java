package io.flinkmerge.format.internal.value;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Base64;

/** Reads a number in each of its spellings, with no loss of digits. */
final class Decimals {

    private Decimals() {}

    /** A JSON number, or one in quotes. */
    static BigDecimal read(JsonInput input) throws IOException {
        BigDecimal number = fromDigits(input.text());
        if (number == null) {
            throw input.isNot("a number");
        }
        return number;
    }

    /** Null if the text is no number, or one whose exponent would make arithmetic endless. */
    static @Nullable BigDecimal fromDigits(String text) {
        if (text.length() > JsonInput.MAX_DIGITS) {
            return null;
        }
        try {
            BigDecimal number = new BigDecimal(text.strip());
            return Math.abs((long) number.scale()) > JsonInput.MAX_DIGITS ? null : number;
        } catch (NumberFormatException e) {
            return null;
        }
    }

    /** Kafka Connect's form: the unscaled value in two's complement. Null if it is not that. */
    static @Nullable BigDecimal fromBase64(String text, int scale) {
        if (text.length() % 4 != 0 || text.length() > JsonInput.MAX_DIGITS) {
            return null;
        }
        try {
            return new BigDecimal(new BigInteger(Base64.getDecoder().decode(text)), scale);
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    /** Debezium's form of a column without a fixed scale: an object of scale and value. */
    static BigDecimal readWithScale(JsonInput input) throws IOException {
        Integer scale = null;
        String unscaled = "";
        for (String key = input.nextField(); key != null; key = input.nextField()) {
            if (key.equals("scale")) {
                scale = scale(input);
            } else if (key.equals("value") && input.isText()) {
                unscaled = input.text();
            }
            input.parser().skipChildren();
        }
        BigDecimal number = scale == null ? null : fromBase64(unscaled, scale);
        if (number == null) {
            throw input.isNot("a number");
        }
        return number;
    }

    static int scale(JsonInput input) throws IOException {
        BigDecimal scale = read(input);
        if (scale.abs().compareTo(BigDecimal.valueOf(JsonInput.MAX_DIGITS)) > 0) {
            throw input.isNot("the scale of a decimal");
        }
        return scale.intValue();
    }
}
