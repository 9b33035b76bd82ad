"""Describes the REST API from its OpenAPI document: the routes, and the fields that they reach."""


def describe_openapi(document):
    """It has the operations' ids and the schemas' names, since generated clients use them."""
    schemas = _Schemas(document["components"]["schemas"])
    routes = {
        f"{verb.upper()} {path}": _describe_route(operation, schemas)
        for path, operations in document["paths"].items()
        for verb, operation in operations.items()
    }
    return {"routes": routes, "schemas": schemas.reached}


def _describe_route(operation, schemas):
    def body(holder):
        return schemas.type_of(holder["content"]["application/json"]["schema"])

    route = {"id": operation["operationId"], "reply": body(operation["responses"]["200"])}
    if "requestBody" in operation:
        route["request"] = body(operation["requestBody"])
    if parameters := operation.get("parameters"):
        route["parameters"] = [one["name"] for one in parameters]
        route["requires"] = [one["name"] for one in parameters if one.get("required")]
    return route


class _Schemas:
    def __init__(self, named):
        self._named = named
        self.reached = {}

    def type_of(self, schema):
        match schema:
            case {"$ref": _}:
                return self._object(schema)
            case {"oneOf": choices}:
                return self._object(*choices)
            case {"anyOf": choices}:
                return sorted({self.type_of(choice) for choice in choices})
            case {"items": item}:
                return {"array of": self.type_of(item)}
            case {"additionalProperties": dict(value)}:
                return {"map of": self.type_of(value)}
            case {"contentEncoding": encoding}:
                return encoding
        return schema["type"]

    def _object(self, *choices):
        """Goes by the first choice's name, and may have the fields of any choice."""
        names = [choice["$ref"].rpartition("/")[2] for choice in choices]
        self.reached[names[0]] = {
            field: self.type_of(schema)
            for name in names
            for field, schema in self._named[name]["properties"].items()
        }
        return names[0]
