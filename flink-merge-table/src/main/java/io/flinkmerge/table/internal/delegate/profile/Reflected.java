package io.flinkmerge.table.internal.delegate.profile;

import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;

import java.util.List;

/** An object of a connector whose jar is optional, and so cannot be compiled against. */
record Reflected(Object value) {

    static Reflected callStatic(Class<?> type, String method, Object... arguments)
            throws ReflectiveOperationException {
        return new Reflected(MethodUtils.invokeStaticMethod(type, method, arguments));
    }

    Reflected call(String method, Object... arguments) throws ReflectiveOperationException {
        return new Reflected(MethodUtils.invokeMethod(value, true, method, arguments));
    }

    Reflected field(String name) throws ReflectiveOperationException {
        return new Reflected(FieldUtils.readField(value, name, true));
    }

    List<Reflected> elements() {
        return ((List<?>) value).stream().map(Reflected::new).toList();
    }

    boolean isTrue() {
        return (Boolean) value;
    }

    String text() {
        return (String) value;
    }
}
