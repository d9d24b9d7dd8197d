package dev.weir.connectors.notice;

import dev.weir.model.notice.SceneTimes;
import dev.weir.model.reject.BadInputException;
import java.util.ArrayList;
import java.util.List;

/** Cloud Notification Messages. Versions 1.0 to 1.6.1 only add fields, so the stated one does not matter. */
final class Cnm {
    private Cnm() {}

    static Description describe(Field message) throws BadInputException {
        Field product = message.at("product");
        if (product.isAbsent()) {
            throw product.fault("is missing");
        }
        String name = product.at("name").required();
        String id = name.substring(name.lastIndexOf('/') + 1);
        if (id.isEmpty()) {
            throw product.at("name").fault("ends in a slash");
        }
        List<Link> links = new ArrayList<>();
        addFiles(product, links);
        for (Field group : product.at("filegroups").elements()) {
            addFiles(group, links);
        }
        return new Description(
                Shape.CNM,
                address(message),
                id,
                SceneTimes.UNKNOWN,
                links,
                "",
                message.at("submissionTime").or(message.at("deliveryTime")).time(),
                message.at("identifier").text(),
                "",
                "",
                null);
    }

    static Address address(Field message) throws BadInputException {
        Field collection = message.at("collection");
        Field dataVersion = Field.root(message.json().path("product").path("dataVersion"));
        String version = dataVersion.json().isValueNode() ? dataVersion.text() : "";
        if (!collection.json().isObject()) {
            return new Address(collection.text(), version, "", "");
        }
        String stated = collection.at("version").text();
        return new Address(collection.at("name").required(), stated.isEmpty() ? version : stated, "", "");
    }

    private static void addFiles(Field holder, List<Link> links) throws BadInputException {
        for (Field file : holder.at("files").elements()) {
            String uri = Link.encodePath(file.at("uri").required());
            String name = file.at("name").text();
            links.add(new Link(
                    name.isEmpty() ? Link.nameIn(uri) : name,
                    uri,
                    file.at("size").count(),
                    Checksum.of(file.at("checksumType").or(file.at("checksum-type")), file.at("checksum"))));
        }
    }
}
