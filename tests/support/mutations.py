"""Change valid objects in ways that their CRD's schema suggests, for better or worse."""

import copy

DURATIONS = ["5s", "1ms", "999us", "0", "0s", "-1s", "+2s", "1h30m", ".5s", "1.s", "5", "1d", "5 s"]
DURATIONS += ["1000\N{MICRO SIGN}s", "9999999h", "1S", ""]
URLS = ["https://a.example/x", "HTTP://a", "oci://r:5000/x", "r:5000/x", "r/x:1", "file:///x", "/x"]
URLS += ["ftp://a", "http://a b", "http://a/ b", "http://a:x", "http://[::1]:80/", "http://[::1"]
URLS += ["http://a/%zz", "http://a?%zz", "http://a#b", "http://a/#%zz", "http://u:p@a", "http:a"]
URLS += ["http://u^@a", "://a", "#%", "*", "a\n", "http://%41", "http://\N{SNOWMAN}", "https://"]
URLS += ["http://a?b#%zz", "http:a#%zz"]
ADDRESSES = ["unix:///a", "unix://@a", "unix://a", "unix://", "unix:///a/", "10.0.0.0/8"]
WORDS = ["", "a", "*", "a*", "A_b", "a.b", "-a", "HTTP", "https", "YQ==", "YQ", "YQ==\n", "f" * 64]
KEYS = ["", "*", "a*", "a", "a_b", "-a", "0", "80", "+80", "080", "65536", "a" * 62, "a" * 63]
NUMBERS = [0, 1, -1, 80, 100, 101, 65535, 65536, 2**31 - 1, 2**31, 2**32 - 1, 2**32, 0.5]
OTHER_TYPES = [None, "text", 7, True, [], {}, ["a"], {"a": "b"}]


def places(schema, path=()):
    """Each part of a schema, with the path of one value that it describes."""
    yield path, schema
    for name, part in schema.get("properties", {}).items():
        yield from places(part, (*path, name))
    if "items" in schema:
        yield from places(schema["items"], (*path, 0))
    if "additionalProperties" in schema:
        yield from places(schema["additionalProperties"], (*path, "8080"))


def smallest(schema):
    """A value that has what the schema requires, and is usually valid."""
    match schema.get("type"):
        case "object" if "additionalProperties" in schema:
            return {"8080": smallest(schema["additionalProperties"])}
        case "object":
            return {key: smallest(schema["properties"][key]) for key in schema.get("required", ())}
        case "array":
            return [smallest(schema["items"])]
        case "string":
            return schema.get("enum", ["1s" if "duration(" in str(schema) else "a"])[0]
        case "boolean":
            return True
    return 1


def candidates(schema):
    """Values on both sides of what the schema allows."""
    rules = str(schema.get("x-kubernetes-validations", ""))
    match schema.get("type"):
        case "string" if "enum" in schema:
            return [*schema["enum"], "", schema["enum"][0].lower()]
        case "string":
            longest = schema.get("maxLength", 1)
            special = DURATIONS * ("duration(" in rules) + URLS * ("url(" in rules)
            return special or [*WORDS, *ADDRESSES, "a" * longest, "a" * (longest + 1)]
        case "integer" | "number":
            return NUMBERS
        case "array":
            counts = {0, 1, 2, min(schema.get("maxItems", 0), 300) + 1}
            return [[smallest(schema["items"])] * count for count in sorted(counts)]
        case "object" if "additionalProperties" in schema:
            value = smallest(schema["additionalProperties"])
            return [{}, *({key: value} for key in KEYS)]
        case "object":
            fields = {name: smallest(part) for name, part in schema.get("properties", {}).items()}
            return [{}, smallest(schema), fields, {**smallest(schema), "unheardOf": 1}]
    return [True, False]


def with_value(manifest, schema, path, value):
    """A copy with `value` at `path` under `spec`, and whatever is needed on the way there."""
    changed = copy.deepcopy(manifest)
    parent, step = changed, "spec"
    for next_step in path:
        wanted = list if next_step == 0 else dict
        current = parent[step] if step == 0 or step in parent else None
        if not isinstance(current, wanted) or current == []:
            parent[step] = smallest(schema)
        parent, step = parent[step], next_step
        if "additionalProperties" in schema:
            step = next(iter(parent), step)
        schema = (
            schema.get("items") or schema.get("additionalProperties") or schema["properties"][step]
        )
    parent[step] = copy.deepcopy(value)
    return changed


def around_each_rule(manifest, schema):
    """Each candidate for each value that a CEL rule is about, or that is a field of one."""
    for path, part in places(schema):
        if "x-kubernetes-validations" not in part and "format" not in part:
            continue
        values = candidates(part)
        # The same duration rule stands in sixty places. Random mutations try the other values.
        for value in values[:4] if values == DURATIONS and len(path) > 3 else values:
            yield with_value(manifest, schema, path, value)
        for name, field in part.get("properties", {}).items():
            for value in (None, smallest(field), *field.get("enum", ())):
                yield with_value(manifest, schema, (*path, name), value)
            for value in ADDRESSES if name == "address" else ():
                yield with_value(manifest, schema, (*path, name), value)


def at_random(manifest, schema, all_places, random):
    """One to three changes anywhere."""
    for _ in range(random.choice([1, 1, 2, 3])):
        path, part = random.choice(all_places)
        values = OTHER_TYPES if random.random() < 0.15 else candidates(part)
        manifest = with_value(manifest, schema, path, random.choice(values))
    return manifest
