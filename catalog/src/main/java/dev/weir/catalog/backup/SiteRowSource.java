package dev.weir.catalog.backup;

import com.google.common.collect.Lists;
import dev.weir.catalog.SiteProperties;
import dev.weir.catalog.table.FilterRegistry;
import dev.weir.catalog.table.WeirTable;
import dev.weir.model.store.CatalogIdentity;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;

/** One site's rows among those of its centre. A recovery uses them where the site has no description of its own. */
final class SiteRowSource extends RowSource {
    private final RowSource centre;

    /** It is never consistent, since the centre gets a site's tables one after the other. */
    private SiteRowSource(RowSource centre, String site, CatalogIdentity identity) {
        super(
                "the centre's rows in " + centre.name,
                identity,
                Optional.of(site),
                centre.progress,
                false,
                centre.damage);
        this.centre = centre;
    }

    /** Empty unless that site has mirrored into it. */
    static Optional<RowSource> of(String site, RowSource centre) throws IOException {
        return SiteProperties.catalogOf(site, centre.properties(WeirTable.LEDGER))
                .map(identity -> new SiteRowSource(centre, site, identity));
    }

    @Override
    Map<String, String> properties(WeirTable table) throws IOException {
        return FilterRegistry.in(centre.properties(table)).properties();
    }

    @Override
    List<Part> parts(WeirTable table) throws IOException {
        Predicate<Record> ours = row -> site.orElseThrow().equals(row.getField("site"));
        return Lists.transform(
                centre.parts(table),
                part -> new Part(
                        part.name(),
                        columns -> CloseableIterable.filter(part.reader().rows(columns), ours)));
    }
}
