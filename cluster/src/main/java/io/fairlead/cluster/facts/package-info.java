/** What is known of nodes, claims and Services, as plain values. */
@NullMarked
package io.fairlead.cluster.facts;

import org.jspecify.annotations.NullMarked;
