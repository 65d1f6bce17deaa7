"""Element types, and how a kernel reads and stores each.

Data is in 0..9 and `sum` stays a whole number in [0, 2^24), so float arithmetic is exact.
"""

NARROW = {name: f"{name}_t" for name in ("int8", "uint8", "int16", "uint16")}
WIDE = {name: f"{name}_t" for name in ("int32", "uint32", "int64", "uint64")} | {
    "float": "float", "double": "double"}
NUMBERS = NARROW | WIDE
FIELDS = {
    "Point": {"x": "float", "y": "float", "z": "float"},
    "Cell": {"mass": "double", "id": "int32_t", "level": "int16_t", "phase": "uint8_t"},
}


def pick_element(draft, among=None):
    construct = draft.pick("elements", among)
    if construct == "struct":
        return draft.choice(*FIELDS)
    if construct == "complex":
        draft.headers.add("complex")
        return f"std::complex<{draft.choice('float', 'double')}>"
    return NUMBERS[construct]


def read(draft, element, place):
    if element in FIELDS:
        return f"{place}.{draft.choice(*FIELDS[element])}"
    if "complex" in element:
        return draft.choice(f"{place}.real()", f"{place}.imag()", f"std::norm({place})")
    return place


def sum_as(element):
    # A float that does not fit an integer is undefined; an int wraps.
    return f"{element}({'int(sum)' if element in NARROW.values() else 'sum'})"


def store(draft, element, place):
    if element == "Point" and draft.chance(0.4):
        return f"{place} = Point{{float(sum), 1, 2}};"
    if element in FIELDS:
        field = draft.choice(*FIELDS[element])
        return store(draft, FIELDS[element][field], f"{place}.{field}")
    if "complex" in element:
        if draft.uses("in-place", 0.4):
            return f"{place} = {place} * {element}(1, 2) + {element}(sum);"
        return f"{place} = {element}(sum, 1);"
    if not draft.uses("in-place", 0.3):
        return f"{place} = {sum_as(element)};"
    if draft.uses("helper-function", 0.25):
        return f"add_to({place}, {sum_as(element)});"
    return f"{place} += {sum_as(element)};"
