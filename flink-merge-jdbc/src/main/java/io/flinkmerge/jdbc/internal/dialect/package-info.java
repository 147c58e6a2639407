/** What differs between the databases: their catalogs, their statements and their errors. */
@NullMarked
package io.flinkmerge.jdbc.internal.dialect;

import org.jspecify.annotations.NullMarked;
