/** Reads what events refer to, from the allowed folders, S3 prefixes and web servers alone. */
@NullMarked
package dev.weir.connectors.fetch;

import org.jspecify.annotations.NullMarked;
