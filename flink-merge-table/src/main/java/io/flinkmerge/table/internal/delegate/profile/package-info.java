/** What is known of particular connectors, one class for each. */
@NullMarked
package io.flinkmerge.table.internal.delegate.profile;

import org.jspecify.annotations.NullMarked;
