/** The provider that grants addresses from pools and has speakers announce them. */
@NullMarked
package io.fairlead.operator.baremetal;

import org.jspecify.annotations.NullMarked;
