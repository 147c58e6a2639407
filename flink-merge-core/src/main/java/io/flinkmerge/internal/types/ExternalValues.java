package io.flinkmerge.internal.types;

import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.catalog.UnresolvedIdentifier;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.AbstractDataType;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.extraction.DataTypeExtractor;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;

/**
 * Converts between users' Java objects and Flink's internal data structures.
 *
 * <p>Uses Flink's internal API: {@link DataStructureConverters}, {@link DataTypeExtractor}, {@link
 * ExternalTypeInfo} and {@link InternalTypeInfo}.
 */
public final class ExternalValues {

    private final DataType type;
    private final DataStructureConverter<Object, Object> converter;

    public ExternalValues(DataType type, ClassLoader classLoader) {
        this.type = type;
        this.converter = DataStructureConverters.getConverter(type);
        converter.open(classLoader);
    }

    public Object toExternal(Object internal) {
        return converter.toExternal(internal);
    }

    /** Fails where Flink would turn a value that does not fit its type into NULL. */
    public Object toInternal(Object external) {
        Object internal = converter.toInternal(external);
        if (internal == null) {
            throw new IllegalArgumentException("the value does not fit " + type);
        }
        return internal;
    }

    /** The structured type that Flink's Table API derives for a POJO or record. */
    public static DataType typeOf(Class<?> pojoOrRecord) {
        return DataTypeExtractor.extractFromType(new CatalogFreeTypes(), pojoOrRecord);
    }

    public static <T> TypeInformation<T> typeInformation(DataType type) {
        return ExternalTypeInfo.of(type);
    }

    public static TypeInformation<RowData> rowDataInformation(RowType type) {
        return InternalTypeInfo.of(type);
    }

    /** What type extraction needs of a catalog: reading the type strings in hints. */
    private static final class CatalogFreeTypes implements DataTypeFactory {

        @Override
        public DataType createDataType(String typeString) {
            return DataTypes.of(createLogicalType(typeString));
        }

        @Override
        public LogicalType createLogicalType(String typeString) {
            return LogicalTypeParser.parse(
                    typeString, Thread.currentThread().getContextClassLoader());
        }

        @Override
        public <T> DataType createDataType(Class<T> type) {
            return typeOf(type);
        }

        @Override
        public DataType createDataType(AbstractDataType<?> type) {
            throw unsupported(type);
        }

        @Override
        public DataType createDataType(UnresolvedIdentifier identifier) {
            throw unsupported(identifier);
        }

        @Override
        public <T> DataType createDataType(TypeInformation<T> type) {
            throw unsupported(type);
        }

        @Override
        public <T> DataType createRawDataType(Class<T> type) {
            throw unsupported(type);
        }

        @Override
        public <T> DataType createRawDataType(TypeInformation<T> type) {
            throw unsupported(type);
        }

        @Override
        public LogicalType createLogicalType(UnresolvedIdentifier identifier) {
            throw unsupported(identifier);
        }

        private static ValidationException unsupported(Object type) {
            return new ValidationException(
                    type + " has no SQL type. Give the field a @DataTypeHint that names one.");
        }
    }
}
