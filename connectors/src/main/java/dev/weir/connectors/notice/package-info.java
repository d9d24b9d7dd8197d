/** Reads what providers say of satellite granules: CNM, UMM-G, CMR responses, STAC and S3 events. */
@NullMarked
package dev.weir.connectors.notice;

import org.jspecify.annotations.NullMarked;
