package dev.weir.connectors.notice;

import dev.weir.model.notice.SceneTimes;
import dev.weir.model.reject.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A STAC item. */
final class Stac {
    private static final Pattern CONCEPT = Pattern.compile("C\\d+-[A-Z0-9_]+");
    private static final Pattern NOT_DATA =
            Pattern.compile("(?i)(browse|thumbnail|overview|preview|metadata|opendap)[_\\d]*");

    private Stac() {}

    static Description describe(Field item) throws BadInputException {
        String id = item.at("id").required();
        Field properties = item.at("properties");
        Field instant = properties.at("datetime");
        SceneTimes times = new SceneTimes(
                properties.at("start_datetime").or(instant).time(),
                properties.at("end_datetime").or(instant).time(),
                properties.at("processing:datetime").time(),
                false);
        List<Link> links = new ArrayList<>();
        for (Field asset : dataAssets(item)) {
            String uri = Link.encodeHref(asset.at("href").required());
            links.add(new Link(
                    Link.nameIn(uri),
                    uri,
                    asset.at("file:size").count(),
                    Checksum.ofMultihash(asset.at("file:checksum"))));
        }
        Field published =
                properties.at("updated").or(properties.at("published")).or(properties.at("created"));
        return new Description(
                Shape.STAC, address(item), id, times, links, self(item), published.time(), "", "", "", null);
    }

    static Address address(Field item) throws BadInputException {
        String name = item.at("collection").text();
        return CONCEPT.matcher(name).matches() ? new Address("", "", "", name) : new Address(name, "", "", "");
    }

    /** Roles are optional, and CMR gives none. */
    private static List<Field> dataAssets(Field item) throws BadInputException {
        List<Field> data = new ArrayList<>();
        List<Field> withoutRoles = new ArrayList<>();
        for (Field asset : item.at("assets").members()) {
            List<Field> roles = asset.at("roles").elements();
            if (roles.stream().anyMatch(role -> "data".equals(role.json().textValue()))) {
                data.add(asset);
            } else if (roles.isEmpty() && !NOT_DATA.matcher(asset.key()).matches()) {
                withoutRoles.add(asset);
            }
        }
        return data.isEmpty() ? withoutRoles : data;
    }

    private static String self(Field item) throws BadInputException {
        for (Field link : item.at("links").elements()) {
            if (link.at("rel").text().equals("self")) {
                return Link.encodeHref(link.at("href").text());
            }
        }
        return "";
    }
}
